// Claude Code's advice, as the report on advice calls it.
import { isDeepStrictEqual } from 'node:util';
import type { AdviceId } from '../../../../shared/api/advice.ts';
import { outdatedPreview } from '../../../edits/change.ts';
import type { Entry } from '../../../edits/format.ts';
import type { Adviser, Finding, PreviewedAdvice, Review, Scope, Work } from '../../interfaces/adviser.ts';
import { claudeConfigDir, settingsFileOf } from '../locations.ts';
import { applyAdvice, previewAdvice, readApplied, undoAdvice } from '../settings/applied.ts';
import { suggestions, titles } from './chore-rules.ts';
import { describeEffect } from './effects.ts';
import { effort } from './effort-rule.ts';
import { readHistory } from './history.ts';
import { model, subagentModel } from './model-rules.ts';
import { callsUnder, makesAnythingDearer, movesUnder } from './outcome.ts';
import { carriedNow, instructions, skillListing, unusedMcp, unusedTools } from './preamble-rules.ts';
import type { Facts, Rule } from './rule.ts';
import { overriderOf, readSetups, withEntries } from './setup.ts';
import { modelSwitches } from './switches-rule.ts';
import { watch } from './watch.ts';

/** Where two pieces write one key, the later is the one that saves more. */
const RULES = {
  model,
  'subagent-model': subagentModel,
  effort,
  'title-model': titles,
  'prompt-suggestions': suggestions,
  'unused-tools': unusedTools,
  'unused-mcp': unusedMcp,
  'skill-listing': skillListing,
  instructions,
  'model-switches': modelSwitches,
} satisfies Partial<Record<AdviceId, Rule>>;
const IDS = Object.keys(RULES) as (keyof typeof RULES)[];

export const claudeAdviser: Adviser = {
  ids: IDS,
  review,
  applied: (scope, workIn, costs) =>
    readApplied(claudeConfigDir(scope.env)).map((piece) => {
      const { id, title, project, at, settingsPath } = piece;
      const effect = describeEffect(piece, workIn(project), readSetups({ ...scope, project }), costs);
      return { id, title, project, at, settingsPath, effect };
    }),
  async undo(env, id, project) {
    const configDir = claudeConfigDir(env);
    const wasApplied = await undoAdvice(configDir, id, project);
    const elsewhere = readApplied(configDir).flatMap((piece) => (piece.id === id ? [piece.project] : []));
    return { wasApplied, settingsPath: settingsFileOf(configDir, project), elsewhere };
  },
  watch,
};

function review(scope: Scope, work: Work): Review {
  const facts = readFacts(scope, work);
  const unreadable = facts.everySetup.flatMap(({ levels }) => levels.filter(({ isUnreadable }) => isUnreadable));
  return {
    *findings() {
      for (const id of IDS) {
        const found = RULES[id](facts);
        if (found) yield { id, ...found };
      }
    },
    callsAfter(findings) {
      const remedies = IDS.flatMap((id) => findings.find((each) => each.id === id)?.remedy ?? []);
      const entries = remedies.flatMap((remedy) => (remedy.kind === 'settings' ? remedy.entries : []));
      const byHand = remedies.flatMap((remedy) => (remedy.kind === 'by-hand' ? [remedy.change] : []));
      const settled = callsUnder(facts.history, [facts.setups, facts.after(entries)], carriedNow(facts, 'tool'));
      if (byHand.length === 0) return settled;
      return (conversation) =>
        settled(conversation).map((call, at) =>
          byHand.reduce((soFar, change) => change(soFar, conversation.calls[at] ?? call, conversation), call),
        );
    },
    preview: (finding) => preview(scope, work, finding),
    warnings: [...new Set(unreadable.map(({ file }) => file))].map((path) => ({
      path,
      reason: 'the settings cannot be read, so Claude Code and this advice pass over them',
    })),
  };
}

function readFacts(scope: Scope, work: Work): Facts {
  const { env, project } = scope;
  const setups = readSetups(scope);
  const history = readHistory(work.recent, setups);
  const after = (entries: readonly Entry[]) =>
    withEntries(setups, settingsFileOf(claudeConfigDir(env), project), entries);
  return {
    ...work,
    project,
    history,
    setups,
    everySetup: [setups(project), ...new Set(history.stretches.map((stretch) => setups(stretch.project)))],
    after,
    movesOf(entries) {
      const changed = after(entries);
      return makesAnythingDearer(history, [setups, changed], project, work.costs) ? [] : movesUnder(history, changed);
    },
  };
}

function preview(scope: Scope, work: Work, { id, ...found }: Finding): PreviewedAdvice {
  const { project } = scope;
  const configDir = claudeConfigDir(scope.env);
  const entries = found.remedy.kind === 'settings' ? found.remedy.entries : [];
  const change = previewAdvice(configDir, project, entries);
  /** The same entries can move other calls, once any level of the settings has changed. */
  function checkStillAdvised(): Facts {
    const facts = readFacts(scope, work);
    const rule = IDS.find((each) => each === id);
    if (!rule || !isDeepStrictEqual(RULES[rule](facts), found)) throw outdatedPreview(change.path);
    return facts;
  }
  const caveats = checkStillAdvised().everySetup.flatMap((setup) =>
    entries.flatMap((entry) => {
      const file = overriderOf(setup, change.path, entry);
      return file
        ? [`${file} also sets ${entry.path.join('.')}, and wins where it applies. The saving allows for that.`]
        : [];
    }),
  );
  return {
    shown: {
      settingsPath: change.path,
      entries: change.entries.map(({ path, value, replaced }) => ({
        key: path.join('.'),
        value: JSON.stringify(value),
        replaces: replaced ?? null,
      })),
      caveats: [...new Set(caveats)],
    },
    apply: (dataDir, at) =>
      applyAdvice({ configDir, dataDir }, { id, title: found.title, project, at }, change, checkStillAdvised),
  };
}
