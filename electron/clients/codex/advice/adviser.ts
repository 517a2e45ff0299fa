// Codex's advice, as the report on advice calls it.
import path from 'node:path';
import { z } from 'zod';
import type { AppliedAdvice } from '../../../../shared/api/advice.ts';
import { formatCount, formatTokens } from '../../../../shared/format.ts';
import { UserError } from '../../../base/user-error.ts';
import { isMain, sessionsIn, startOf, type UsedConversation } from '../../../core/use/use.ts';
import { outdatedPreview, previewChange, withChange } from '../../../edits/change.ts';
import { noteFolder } from '../../../edits/folders.ts';
import { type LayeredFile, withoutLayer } from '../../../edits/layers.ts';
import { editFiles, readLayered, readLayers } from '../../../edits/record.ts';
import { watchFolder } from '../../common/watch-folder.ts';
import type { Adviser, Finding, PreviewedAdvice, Review, Scope, Work } from '../../interfaces/adviser.ts';
import { CLIENT, configurationOf } from '../settings/configuration.ts';
import { editSettings } from '../settings/edit.ts';
import { fileLevel, settingsLevels } from '../settings/levels.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { compactedAt } from './compact-sooner.ts';
import { findingFor, LIMIT_KEY, largestPrompt, limitFor, summariesIn } from './limit-rule.ts';

const ID = 'compact-sooner';
const LAYER = `advice ${ID}`;
const noteSchema = z.object({ title: z.string(), at: z.number() });

export const codexAdviser: Adviser = {
  ids: [ID],
  review,
  applied: ({ env }, workIn) => appliedIn(codexHome(env), workIn(null)),
  async undo(env, _id, project) {
    const home = codexHome(env);
    const settingsPath = codexFiles(home).config;
    const isApplied = appliedIn(home, []).length > 0;
    if (!isApplied || project !== null) return { wasApplied: false, settingsPath, elsewhere: isApplied ? [null] : [] };
    await editSettings(home, (write) => {
      const file = readConfig(home);
      write(file, withoutLayer(file, LAYER));
    });
    return { wasApplied: true, settingsPath, elsewhere: [] };
  },
  watch(env, onChange) {
    const home = codexHome(env);
    const settings = [codexFiles(home).config, editFiles(home).record];
    // Rollouts lie in a folder for each day. Codex's index of them is here, and changes with every turn.
    const watcher = watchFolder(home, (file) => {
      if (settings.includes(file)) onChange('settings');
      else if (/^(state_|sessions$)/.test(path.basename(file))) onChange('work');
    });
    return () => watcher?.close();
  },
};

function readConfig(home: string): LayeredFile {
  return readLayered(configurationOf(home), codexFiles(home).config);
}

/** Throws a UserError where a file cannot be read. */
function limitSetFor({ env, project }: Scope): { value: unknown; isManaged: boolean } {
  const ofLaunch = project === null ? [] : [fileLevel('profile', path.join(project, '.codex', 'config.toml'))];
  const level = settingsLevels(codexHome(env), { ofLaunch }).find((each) => each.valueOf(LIMIT_KEY) !== undefined);
  return { value: level?.valueOf(LIMIT_KEY), isManaged: level?.name === 'managed' };
}

function advisedLimit(scope: Scope, work: Work): number | undefined {
  const { value, isManaged } = limitSetFor(scope);
  return isManaged ? undefined : limitFor(work, value);
}

function review(scope: Scope, work: Work): Review {
  let limit: number | undefined;
  const warnings: Review['warnings'] = [];
  try {
    limit = advisedLimit(scope, work);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const reason = `the settings cannot be read, so there is no advice on them (${error.message})`;
    warnings.push({ path: codexHome(scope.env), reason });
  }
  return {
    findings: () => (limit === undefined ? [] : [findingFor(limit, work, scope.project)]),
    callsAfter:
      (findings) =>
      ({ calls }) =>
        limit !== undefined && findings.length > 0 ? compactedAt(calls, limit) : calls,
    preview: (finding) => preview(scope, finding, () => advisedLimit(scope, work) === limit),
    warnings,
  };
}

function preview({ env }: Scope, { title, remedy }: Finding, isStillAdvised: () => boolean): PreviewedAdvice {
  const home = codexHome(env);
  const change = previewChange(readConfig(home), remedy.kind === 'settings' ? remedy.entries : []);
  const entries = change.entries.map(({ path: keys, value, replaced }) => ({
    key: keys.join('.'),
    value: JSON.stringify(value),
    replaces: replaced ?? null,
  }));
  return {
    shown: { settingsPath: change.path, entries, caveats: [] },
    apply: (dataDir, at) =>
      editSettings(home, (write) => {
        const file = readConfig(home);
        const changed = withChange(file, { id: LAYER, note: { title, at } }, change);
        if (changed === file) return;
        if (!isStillAdvised()) throw outdatedPreview(change.path);
        noteFolder(dataDir, CLIENT, home);
        write(file, changed);
      }),
  };
}

function appliedIn(home: string, recent: readonly UsedConversation[]): AppliedAdvice[] {
  const layer = readLayers(configurationOf(home)).findLast(({ id }) => id === LAYER);
  const note = noteSchema.safeParse(layer?.note).data;
  if (!layer || !note) return [];
  return [{ id: ID, ...note, project: null, settingsPath: layer.path, effect: effectSince(note.at, recent) }];
}

/** How long a history would have grown without its summaries is not known, so this gives no saving. */
function effectSince(at: number, recent: readonly UsedConversation[]): string {
  const since = recent.filter((each) => isMain(each) && startOf(each) > at);
  if (since.length === 0) return 'No session has started since.';
  const summaries = formatCount(summariesIn(since.flatMap(({ calls }) => calls)), 'time');
  const largest = formatTokens(largestPrompt(since));
  return `In the ${formatCount(sessionsIn(since), 'session')} since, Codex has summarised ${summaries}, and the largest request had ${largest} tokens.`;
}
