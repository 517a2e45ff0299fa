// Turns a reply's usage into the ledger's row and the conversation's next state. Nothing here has an effect.
import type { CallRecord } from '../../../shared/calls.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import { estimate, type Observation, restoreUsage } from '../cost/baseline.ts';
import { isPause } from '../cost/cache.ts';
import { calibrated } from '../cost/calibration.ts';
import { tokensOf } from '../history/history.ts';
import { type Refetch, withPins } from '../projection/refetch.ts';
import type { Plan } from './plan.ts';
import type { ReplySummary } from './ports.ts';
import type { Caller } from './request.ts';
import { type Sizes, sizesOf } from './sizes.ts';
import type { State } from './state.ts';

/** The part of a row that compares a call with what it would have been. */
export type Account = Pick<
  CallRecord,
  'estimates' | 'contextTokens' | 'baselineContextTokens' | 'compressedByRule' | 'refetch' | 'cacheMiss'
>;

/** The part that is known before the reply. */
export type Circumstances = Pick<CallRecord, 'kind' | 'project' | 'firstPrompt' | 'strategy' | 'level' | 'decision'>;

/** With no account, the call is its own baseline. */
export function rowOf(
  caller: Caller,
  circumstances: Circumstances,
  reply: ReplySummary,
  account?: Account,
): CallRecord {
  const { at, sessionId, conversationId, agentType, model, login } = caller;
  const { status, extraUsage, priceFactor } = reply;
  const usage = reply.usage ?? NO_USAGE;
  const whose = { at, sessionId, conversationId, agentType, model, login };
  return { ...whose, ...circumstances, status, usage, extraUsage, priceFactor, ...(account ?? asSent(usage)) };
}

function asSent(usage: Usage): Account {
  return {
    estimates: { direct: usage, compressed: usage, cached: usage },
    contextTokens: promptTokens(usage),
    baselineContextTokens: promptTokens(usage),
    compressedByRule: {},
    refetch: false,
    cacheMiss: false,
  };
}

/** For a call that reported usage. `state` may be newer than the plan's, where calls have overlapped. */
export function settle(
  state: State,
  plan: Plan,
  usage: Usage,
  refetches: readonly Refetch[],
): { state: State; account: Account } {
  const sizes = sizesOf(plan.request, state);
  const seen = observationOf(state, plan, sizes, usage, refetches);
  const baseline = estimate(seen);
  const { estimates, arms, cacheMiss } = baseline;
  const restore = plan.layout.checkpoint?.head ? restoreUsage(seen.footprint, arms.compressed) : undefined;
  const byRule = Object.entries(plan.compressedByRule);
  return {
    state:
      plan.request.kind === 'turn'
        ? afterTurn(state, plan, seen, baseline, refetches)
        : afterAside(state, plan, seen, cacheMiss),
    account: {
      estimates: { ...estimates, restore },
      contextTokens: seen.footprint.tokens,
      baselineContextTokens: Math.round(arms.direct),
      compressedByRule: Object.fromEntries(byRule.map(([rule, tokens]) => [rule, Math.round(tokens * sizes.scale)])),
      refetch: refetches.length > 0,
      cacheMiss,
    },
  };
}

function afterTurn(
  state: State,
  { request, layout, rent }: Plan,
  seen: Observation,
  { estimates, arms }: ReturnType<typeof estimate>,
  refetches: readonly Refetch[],
): State {
  const { last } = state;
  const { footprint, usage, layers } = seen;
  const before = seen.extends && last?.footprint.form === layout.form ? last : undefined;
  const cost = request.rates.costOf(usage);
  return {
    ...state,
    calibration:
      before?.footprint.scope === footprint.scope
        ? calibrated(state.calibration, footprint.tokens - before.footprint.tokens, layout.tokens - before.sentEstimate)
        : state.calibration,
    calls: state.calls + 1,
    pauses: state.pauses + Number(last !== undefined && isPause(request.at - last.footprint.at)),
    rent: before ? state.rent + rent : 0,
    spent: state.spent + cost,
    saved: state.saved + (request.rates.costOf(estimates.direct) - cost),
    // Pins are by round, and a history that does not go on from the last one numbers its rounds anew.
    pins: withPins(seen.extends ? state.pins : [], refetches, request.history.rounds.length - 1),
    restoreRefused: state.restoreRefused && seen.extends,
    last: {
      model: request.model,
      footprint,
      arms,
      layers,
      output: usage.output,
      sentEstimate: layout.tokens,
      clientEstimate: tokensOf(request.history),
    },
  };
}

/** A side question keeps the cache warm, for a direct client as much as for this one. */
function afterAside(state: State, { request, layout }: Plan, seen: Observation, cacheMiss: boolean): State {
  const { last } = state;
  if (last?.footprint.form !== layout.form || !seen.extends || cacheMiss || seen.usage.cacheRead === 0) return state;
  return { ...state, last: { ...last, footprint: { ...last.footprint, at: request.at } } };
}

function observationOf(
  { last }: State,
  { request, layout, footprint, compressedByRule }: Plan,
  sizes: Sizes,
  usage: Usage,
  refetches: readonly Refetch[],
): Observation {
  const { history } = request;
  const { scale } = sizes;
  const tokens = promptTokens(usage);
  const before = sizes.extends ? last : undefined;
  const newest = history.rounds.at(-1);
  return {
    footprint: {
      ...footprint,
      tokens,
      stableTokens: Math.max(0, tokens - scale * (layout.tokens - layout.stableTokens)),
      preambleTokens: Math.max(0, tokens - scale * layout.tokens),
    },
    usage,
    last,
    extends: sizes.extends,
    layers: {
      compression: Boolean(before?.layers.compression) || layout.tail.some((turn) => turn.rewritten),
      lifetime: footprint.reach !== 'none',
      projection: layout.checkpoint !== undefined,
    },
    hidden: scale * (tokensOf(history) - layout.tokens),
    added: scale * (before ? tokensOf(history) - before.clientEstimate : (newest?.tokens ?? 0)),
    compressedAway: scale * Object.values(compressedByRule).reduce((sum, each) => sum + each, 0),
    refetched: scale * refetches.reduce((sum, { call }) => sum + call.use.tokens + (call.result?.tokens ?? 0), 0),
    detour: refetches.length > 0 && refetches.length === newest?.calls.length,
    compactsAt: request.windows.compactsAt,
  };
}
