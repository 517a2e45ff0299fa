// The size at which the user has told Claude Code to summarise its history.
import { isRecord } from '../../../core/history/wire.ts';
import { COMPACTION_RESERVE } from '../wire/compaction.ts';
import { type Launch, readLevel, settingsLevels } from './levels.ts';

const VARIABLE = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
/** The client raises a smaller window to this. */
const LEAST_WINDOW = 100_000;

function memberOf(value: unknown, name: string): unknown {
  return isRecord(value) ? value[name] : undefined;
}

/** The variable outranks every setting. Within one file, a model's own setting outranks the general one. */
export function compactionChosen(model: string, launch: Launch): number | undefined {
  const levels = settingsLevels(launch).flatMap((level) => (level.name === 'global' ? [] : [readLevel(level)]));
  const variable = [...levels.map(({ env }) => memberOf(env, VARIABLE)), launch.env[VARIABLE]].find(Boolean);
  const setting = levels
    .flatMap((settings) => [memberOf(settings.modelSettings, model), settings])
    .map((place) => memberOf(place, 'autoCompactWindow'))
    .find((value) => value !== undefined);
  const window = [variable, setting].map(Number).find((tokens) => tokens > 0);
  return window && Math.max(LEAST_WINDOW, window) - COMPACTION_RESERVE;
}
