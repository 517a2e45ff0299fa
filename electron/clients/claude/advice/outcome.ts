// What going from one setup to another would have done to recorded calls. Every figure for a setting comes from here.
import { NO_USAGE } from '../../../../shared/usage.ts';
import type { CostModel } from '../../../core/cost/cost-model.ts';
import { baseModelId } from '../../../core/cost/prices.ts';
import { type CostRatio, effortCostRatio, isAbove, SAME_COST } from '../../../core/predictor/effort-steps.ts';
import { sum } from '../../../core/predictor/statistics.ts';
import { type EstimatedCall, estimatedCost, withLongerPreamble } from '../../../core/use/estimates.ts';
import { withShorterNotices } from '../../../models/sizes.ts';
import { onModel } from '../../../models/sizes.ts';
import { costOfCalls } from '../../../core/use/pricing.ts';
import type { Chore, PreambleItem } from '../../../core/use/traits.ts';
import { isMain, listsTools, type UsedCall, type UsedConversation } from '../../../core/use/use.ts';
import { preambleTokens } from '../../../models/sizes.ts';
import { type History, routeUnder, type Stretch } from './history.ts';
import { defaultEffort, preambleGrowth } from './models.ts';
import { charactersSent, type Job, makesChore, type Route, routeOf, WAYS } from './routing.ts';
import type { Setup, Setups } from './setup.ts';
import { sharedCacheUnder } from './shared-cache.ts';

export interface Move {
  stretch: Stretch;
  to: Route;
}

const isSame = (one: Route, other: Route): boolean => one.model === other.model && one.effort === other.effort;

export function movesUnder({ stretches }: History, after: Setups): Move[] {
  const routed = stretches.map((stretch) => ({ stretch, to: routeUnder(stretch, after) }));
  return routed.filter(({ stretch, to }) => !isSame(stretch.route, to));
}

export function movedCalls(moves: readonly Move[]): EstimatedCall[] {
  return moves.flatMap(({ stretch: { conversation, route, calls }, to }) => calls.map(mover(conversation, route, to)));
}

/** Gives a function that takes one of the conversation's calls from the one route to the other. */
function mover(conversation: UsedConversation, from: Route, to: Route): (call: UsedCall) => EstimatedCall {
  const growth = preambleTokens(conversation, preambleGrowth(conversation, from.model, to.model), to.model);
  const work = workRatio(from, to);
  return (call) => {
    const moved = from.model === to.model ? call : onModel(call, to.model);
    if (call.kind === 'side') return moved;
    return { ...withLongerPreamble(moved, growth), ...(call.kind === 'turn' && { work }) };
  };
}

/** For a change that is made by hand, and leaves the effort alone. */
export function movedToModel(call: EstimatedCall, conversation: UsedConversation, model: string): EstimatedCall {
  const move = mover(conversation, { model: baseModelId(call.model), effort: null }, { model, effort: null });
  return { ...move(call), work: call.work };
}

/** One model's default effort is taken to do the same work as another's, so only the steps beyond that count. */
export function workRatio(from: Route, to: Route): CostRatio {
  if (!from.effort || !to.effort || from.effort === to.effort) return SAME_COST;
  if (isAbove(to.effort, from.effort)) {
    const { low, middle, high } = workRatio(to, from);
    return { low: 1 / high, middle: 1 / middle, high: 1 / low };
  }
  const own = defaultEffort(from.model);
  const like = to.effort === defaultEffort(to.model) && isAbove(own, to.effort) ? own : to.effort;
  return isAbove(from.effort, like) ? effortCostRatio(from.model, from.effort, like) : SAME_COST;
}

/** How many characters of these items the change takes off each call. */
export function charactersCut(items: readonly PreambleItem[], before: Setup, after: Setup): number {
  return sum(items.map((item) => charactersSent(item, before) - charactersSent(item, after)));
}

/** The conversation's calls of that kind. A title leaves at the same time as the first turn. */
export function choresIn({ chores, calls }: UsedConversation, kind: Chore['kind']): UsedCall[] {
  const times = new Set(chores?.filter((chore) => chore.kind === kind).map(({ at }) => at));
  return calls.filter((call) => call.kind === (kind === 'title' ? 'side' : 'side-question') && times.has(call.at));
}

/** The same array where nothing changes. `today` stands in for the tools of a transcript that does not list them. */
export function callsUnder(
  history: History,
  [before, after]: readonly [Setups, Setups],
  today: readonly PreambleItem[],
): (conversation: UsedConversation) => readonly EstimatedCall[] {
  const moves = Map.groupBy(movesUnder(history, after), ({ stretch }) => stretch.conversation);
  const withSharedCache = sharedCacheUnder(history, [before, after]);
  return (conversation) => {
    const project = history.projectOf(conversation);
    const [was, is] = [before(project), after(project)];
    const changed = new Map<UsedCall, EstimatedCall>();
    for (const { stretch, to } of moves.get(conversation) ?? []) {
      const move = mover(conversation, stretch.route, to);
      for (const call of stretch.calls) changed.set(call, move(call));
    }
    const unlisted = isMain(conversation) && !listsTools(conversation) ? today : [];
    const items = Object.groupBy([...conversation.preamble, ...unlisted], ({ kind }) =>
      kind === 'tool' ? 'tools' : 'notices',
    );
    const [tools, notices] = [charactersCut(items.tools ?? [], was, is), charactersCut(items.notices ?? [], was, is)];
    for (const recorded of tools + notices > 0 ? conversation.calls.filter(({ kind }) => kind !== 'side') : []) {
      const call = withShorterNotices(changed.get(recorded) ?? recorded, conversation, notices);
      changed.set(recorded, withLongerPreamble(call, -preambleTokens(conversation, tools, call.model)));
    }
    for (const kind of ['title', 'suggestion'] as const) {
      if (!makesChore(kind, was) || makesChore(kind, is)) continue;
      for (const call of choresIn(conversation, kind)) changed.set(call, leftOut(changed.get(call) ?? call));
    }
    for (const recorded of isMain(conversation) ? [] : conversation.calls.slice(0, 1)) {
      const call = withSharedCache(conversation, changed.get(recorded) ?? recorded);
      if (call !== recorded) changed.set(recorded, call);
    }
    return changed.size === 0 ? conversation.calls : conversation.calls.map((call) => changed.get(call) ?? call);
  };
}

/** A suggestion writes the last reply to the cache. Without it the next turn would, so that part is not saved. */
function leftOut(call: EstimatedCall): EstimatedCall {
  const { cacheWrite5m, cacheWrite1h } = call.kind === 'side' ? NO_USAGE : call.usage;
  return { ...call, usage: { ...NO_USAGE, cacheWrite5m, cacheWrite1h } };
}

/** Enough calls to tell which of two models is the dearer for this user's mix of reads, writes and output. */
const TYPICAL_CALLS = 200;

/**
 * Whether any calls would get a higher effort, or cost more even by the worst of the estimates. Besides the recorded
 * calls, that goes for each job that a new session could have, in the scope or in any of its projects.
 */
export function makesAnythingDearer(
  history: History,
  [before, after]: readonly [Setups, Setups],
  scope: string | null,
  costs: CostModel,
): boolean {
  const keyOf = (from: Route, to: Route): string => `${from.model} ${to.model}`;
  const isRaised = (from: Route, to: Route): boolean =>
    from.effort !== null && to.effort !== null && isAbove(to.effort, from.effort);
  const isDearer = (was: readonly UsedCall[], is: readonly EstimatedCall[]): boolean =>
    estimatedCost(is, costs).high > costOfCalls(was, costs);

  const recorded = Map.groupBy(movesUnder(history, after), ({ stretch, to }) => keyOf(stretch.route, to));
  for (const moves of recorded.values()) {
    if (moves.some(({ stretch, to }) => isRaised(stretch.route, to))) return true;
    const calls = moves.flatMap(({ stretch }) => stretch.calls);
    if (isDearer(calls, movedCalls(moves))) return true;
  }
  const typical = history.stretches.flatMap(({ calls }) => calls).slice(0, TYPICAL_CALLS);
  const projects = new Set([scope, ...history.stretches.map(({ project }) => project)]);
  return [...projects]
    .flatMap((project) => newSessionRoutes(before(project), after(project)))
    .some(([from, to]) => {
      if (isRaised(from, to)) return true;
      if (from.model === to.model || recorded.has(keyOf(from, to))) return false;
      const on = ({ model }: Route): UsedCall[] => typical.map((call) => onModel(call, model));
      return isDearer(on(from), on(to));
    });
}

/** Each job's route before and after. */
export function newSessionRoutes(before: Setup, after: Setup): [Route, Route][] {
  return WAYS.flatMap((way) => {
    const [was, is] = [routeOf({ kind: 'main', way }, before), routeOf({ kind: 'main', way }, after)];
    const subagents = [...before.agents.keys()].map((agentType): [Route, Route] => {
      const under = ({ model }: Route): Job => ({ kind: 'subagent', agentType, asked: null, parent: model });
      return [routeOf(under(was), before), routeOf(under(is), after)];
    });
    return [[was, is], ...subagents];
  });
}
