// What applied advice has done. Work differs from week to week, so costs before and after would say little. Instead the
// calls made since are priced twice: as they were, and as they would have been with the advice undone.
import { formatShareRange } from '../../../../shared/api/advice.ts';
import { formatCount, formatModel, formatTokens, listed } from '../../../../shared/format.ts';
import type { CostModel } from '../../../core/cost/cost-model.ts';
import { mean } from '../../../core/predictor/statistics.ts';
import { type EstimatedCall, estimatedCost, withLongerPreamble } from '../../../core/use/estimates.ts';
import { costOfCalls } from '../../../core/use/pricing.ts';
import {
  callsIn,
  isMain,
  listsTools,
  sessionsIn,
  startOf,
  type UsedCall,
  type UsedConversation,
} from '../../../core/use/use.ts';
import { preambleTokens } from '../../../models/sizes.ts';
import { hasEntry } from '../../../edits/json/entries.ts';
import type { AppliedPiece } from '../settings/applied.ts';
import { readHistory } from './history.ts';
import { charactersCut, choresIn, movedCalls, movesUnder } from './outcome.ts';
import { makesChore, type Route } from './routing.ts';
import { workIn } from './rule.ts';
import { overriderOf, type Setups, withoutEntries } from './setup.ts';

interface Comparison {
  /** Both newest first. */
  earlier: readonly UsedConversation[];
  since: readonly UsedConversation[];
  setups: Setups;
  undone: Setups;
  costs: CostModel;
}

/** `recent` is the work in the piece's scope, newest first. */
export function describeEffect(
  { at, entries, project, settingsPath }: AppliedPiece,
  recent: readonly UsedConversation[],
  setups: Setups,
  costs: CostModel,
): string {
  // Release 0.2.0 wrote this for titles.
  if (entries.some(({ path }) => path[1] === 'ANTHROPIC_DEFAULT_HAIKU_MODEL'))
    return 'It gives your prompt hooks to Haiku too. Undo it if any of them is a safety gate.';
  const older = new Set(recent.filter((each) => startOf(each) <= at).map(({ sessionId }) => sessionId));
  const [earlier, since] = [true, false].map((isOlder) =>
    recent.filter((each) => older.has(each.sessionId) === isOlder),
  );
  const undone = withoutEntries(setups, settingsPath, entries);
  const comparison = { earlier: earlier ?? [], since: since ?? [], setups, undone, costs };
  const sessions = sessionsIn(comparison.since);
  const measured =
    onRoutes(comparison) ??
    onPreamble(comparison) ??
    onChores(comparison) ??
    (sessions > 0
      ? `No effect shows in the ${formatCount(sessions, 'session')} since.`
      : 'No session has started since.');
  const setup = setups(project);
  const text = setup.levels.find(({ file }) => file === settingsPath)?.text ?? '{}';
  const isWhole =
    entries.length > 0 && entries.every((entry) => hasEntry(text, entry) && !overriderOf(setup, settingsPath, entry));
  return isWhole ? measured : `${measured} Other settings have since changed or overridden it.`;
}

function onRoutes({ since, setups, undone, costs }: Comparison): string | undefined {
  const moves = movesUnder(readHistory(since, setups), undone);
  if (moves.length === 0) return undefined;
  const work = workIn(moves.map(({ stretch }) => stretch));
  const isEffort = moves.every(({ stretch, to }) => stretch.route.model === to.model);
  const name = (routes: Route[]): string =>
    isEffort
      ? `at ${listed(routes.map(({ effort }) => String(effort)))} effort`
      : `on ${listed(routes.map(({ model }) => formatModel(model)))}`;
  const calls = work.flatMap((each) => each.calls);
  const [now, before] = [name(moves.map(({ stretch }) => stretch.route)), name(moves.map(({ to }) => to))];
  const saving = describeSaving(calls, movedCalls(moves), costs);
  return `${describeWork(work)} ran ${now}. They cost ${saving} than the same work would have ${before}.`;
}

function onPreamble({ earlier, since, setups, undone, costs }: Comparison): string | undefined {
  const itemised = (some: readonly UsedConversation[]): UsedConversation[] =>
    some.filter((each) => isMain(each) && listsTools(each));
  const compared = itemised(since).flatMap((conversation) => {
    const { project, calls } = conversation;
    const last = itemised(earlier).find((each) => each.project === project);
    const cutOf = ({ preamble }: UsedConversation): number => charactersCut(preamble, undone(project), setups(project));
    // A session that still carries the items has saved nothing.
    const characters = last ? cutOf(last) - cutOf(conversation) : 0;
    const tokensOn = ({ kind, model }: UsedCall): number =>
      kind === 'side' ? 0 : preambleTokens(conversation, characters, model);
    const longer = calls.map((call) => withLongerPreamble(call, tokensOn(call)));
    return characters > 0 ? [{ ...conversation, longer, tokens: calls.map(tokensOn).filter(Boolean) }] : [];
  });
  if (compared.length === 0) return undefined;
  const size = formatTokens(mean(compared.flatMap(({ tokens }) => tokens)));
  const [calls, longer] = [compared.flatMap((each) => each.calls), compared.flatMap((each) => each.longer)];
  const saving = describeSaving(calls, longer, costs);
  return `${describeWork(compared)} each carried ${size} fewer tokens. They cost ${saving} than they would have with those.`;
}

function onChores({ earlier, since, setups, undone }: Comparison): string | undefined {
  const watched = (some: readonly UsedConversation[]): UsedConversation[] =>
    some.filter((each) => isMain(each) && each.chores !== null);
  const kind = (['title', 'suggestion'] as const).find((each) =>
    watched(since).some(({ project }) => makesChore(each, undone(project)) && !makesChore(each, setups(project))),
  );
  if (!kind) return undefined;
  const count = (some: readonly UsedConversation[]): string =>
    `${formatCount(some.flatMap((each) => choresIn(each, kind)).length, kind)} in ${formatCount(sessionsIn(some), 'session')}`;
  return `The proxy saw ${count(watched(earlier))} before, and ${count(watched(since))} since.`;
}

function describeWork(work: readonly UsedConversation[]): string {
  return `Since then, ${formatCount(callsIn(work), 'call')} in ${formatCount(sessionsIn(work), 'session')}`;
}

function describeSaving(made: readonly UsedCall[], otherwise: readonly EstimatedCall[], costs: CostModel): string {
  const [cost, { low, high }] = [costOfCalls(made, costs), estimatedCost(otherwise, costs)];
  if (!(cost > 0 && low > 0)) return 'an unknown amount more or less';
  const [least, most] = [1 - cost / low, 1 - cost / high];
  if (most < 0) return `${formatShareRange({ low: -most, high: -least })} more`;
  return `${low === high ? '' : 'an estimated '}${formatShareRange({ low: least, high: most })} less`;
}
