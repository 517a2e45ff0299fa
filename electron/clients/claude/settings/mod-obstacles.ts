// Why the mod would stay idle here. It never works around an organisation's policy.
import { existsSync } from 'node:fs';
import { dataPaths } from '../../../install/data-folder.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { type Launch, readLevel, settingsLevels } from './levels.ts';

const FIRST_VERSION = '2.1.287';

function accountOf(launch: Launch): Record<string, unknown> | undefined {
  const level = settingsLevels(launch).find(({ name }) => name === 'global');
  const account = level && readLevel(level).oauthAccount;
  return isRecord(account) ? account : undefined;
}

/** By the client's own note of its account, which holds no credential. */
export function hasPlanLogin(launch: Launch): boolean {
  return accountOf(launch) !== undefined && !launch.env.ANTHROPIC_API_KEY;
}

/** With no version, all but that is checked. */
export function modObstacle(launch: Launch, version?: string): string | undefined {
  if (version && version.localeCompare(FIRST_VERSION, 'en', { numeric: true }) < 0)
    return `Claude Code ${version} is too old for mods, which came with ${FIRST_VERSION}.`;
  const levels = settingsLevels(launch)
    .filter(({ name }) => name !== 'global')
    .map((level) => ({ ...level, settings: readLevel(level) }));
  const managed = levels.find(({ name, settings }) => name === 'managed' && Object.keys(settings).length > 0);
  if (managed)
    return `Your organisation manages Claude Code (${managed.file}), which keeps your own mods from changing a history.`;
  const hooks = levels.find(({ settings }) => 'disableAllHooks' in settings);
  if (hooks?.settings.disableAllHooks === true) return `${hooks.file} sets disableAllHooks, which turns mods off.`;
  const isOrganisation = /team|enterprise/.test(String(accountOf(launch)?.organizationType));
  return isOrganisation
    ? 'On a Team or Enterprise login, Claude Code keeps your own mods from changing a history.'
    : undefined;
}

/** Whether a session that goes through the proxy needs the mod as well, to carry out caps. */
export function needsModForCaps(context: Launch & { dataDir: string }): boolean {
  return existsSync(dataPaths(context.dataDir).capsMarker) && !modObstacle(context);
}
