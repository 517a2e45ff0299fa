// Turns a reply's usage into the ledger's row and the conversation's next state. Nothing here has an effect.
import type { CallRecord } from '../../../shared/calls.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import type { Currency } from '../../../shared/plan.ts';
import { type Baseline, estimate, goesOn, type Observation } from '../cost/baseline.ts';
import { billedUsage, expiryOf, isPause, isWarm } from '../cost/cache.ts';
import { calibrated } from '../cost/calibration.ts';
import { holds, tokensOf } from '../history/history.ts';
import { type Refetch } from '../projection/refetch.ts';
import type { Draft } from './draft.ts';
import { promptAfterCall } from './progress.ts';
import type { ReplySummary } from './ports.ts';
import type { Caller } from './request.ts';
import { type Sizes, sizesOf } from './sizes.ts';
import { type State } from './state.ts';
import { fullAt } from '../cost/compaction.ts';

/** The part of a row that compares a call with what it would have been. */
export type CallFigures = Pick<
  CallRecord,
  | 'estimates'
  | 'contextTokens'
  | 'baselineContextTokens'
  | 'heldTokens'
  | 'baselineCompacted'
  | 'compressedByRule'
  | 'refetch'
  | 'cacheMiss'
  | 'quote'
>;

/** The part that is known before the reply. */
export type Circumstances = Pick<
  CallRecord,
  'kind' | 'project' | 'firstPrompt' | 'strategy' | 'level' | 'currency' | 'decision'
>;

/** A second loss this long after the first counts as a first again. */
const LOSS_REMEMBERED_CALLS = 60;
const REMEMBERED_REFETCHES = 20;
/** A read of this much of the last request is a hit on its messages, and not on its preamble alone. */
const WHOLE_READ = 0.9;

/** With no figures, the call is its own baseline. */
export function rowOf(
  caller: Caller,
  circumstances: Circumstances,
  reply: ReplySummary,
  figures?: CallFigures,
): CallRecord {
  const { at, sessionId, conversationId, agentType, model, login, via } = caller;
  const { status, extraUsage, priceFactor, webSearches, ending } = reply;
  const usage = reply.usage ?? NO_USAGE;
  const whose = { at, sessionId, conversationId, agentType, model, login, via };
  return {
    ...whose,
    ...circumstances,
    status,
    usage,
    extraUsage,
    priceFactor,
    webSearches,
    ending,
    ...(figures ?? asSent(usage)),
  };
}

function asSent(usage: Usage): CallFigures {
  return {
    estimates: { direct: usage, compressed: usage, cached: usage },
    contextTokens: promptTokens(usage),
    baselineContextTokens: promptTokens(usage),
    heldTokens: promptTokens(usage),
    baselineCompacted: false,
    compressedByRule: {},
    refetch: false,
    cacheMiss: false,
  };
}

/** For a call that reported usage. `state` may be newer than the draft's, where calls have overlapped. */
export function settle(
  state: State,
  draft: Draft,
  { usage, currency }: { usage: Usage; currency?: Currency },
  refetches: readonly Refetch[],
): { state: State; figures: CallFigures } {
  const sizes = sizesOf(draft.request, state);
  const seen = observationOf(state, draft, sizes, usage, refetches);
  const baseline = estimate(seen);
  const { estimates, imagined, cacheMiss } = baseline;
  const next =
    draft.request.kind === 'turn'
      ? afterTurn(state, draft, { ...seen, currency }, baseline, refetches)
      : afterAside(state, draft, seen, cacheMiss);
  const byRule = Object.entries(draft.compressedByRule);
  return {
    state: next,
    figures: {
      estimates,
      heldTokens: Math.round(seen.footprint.tokens + seen.hidden),
      baselineCompacted: next.last?.baselineCompacted ?? false,
      contextTokens: seen.footprint.tokens,
      baselineContextTokens: Math.round(imagined.direct),
      compressedByRule: Object.fromEntries(byRule.map(([rule, tokens]) => [rule, Math.round(tokens * sizes.scale)])),
      refetch: refetches.length > 0,
      cacheMiss,
    },
  };
}

/** Reported reads count for more than the model of the cache, which may take a harmless change for a fatal one. */
function cacheAfter(
  { cache, last }: State,
  { footprint, usage, extends: isExtended }: Observation,
  model: string,
): State['cache'] {
  if (!last || !isExtended || last.model !== model || isWarm(last.footprint, footprint)) return cache;
  const { tokens, stableTokens, scope, at } = last.footprint;
  if (usage.cacheRead < tokens * WHOLE_READ || stableTokens >= tokens * WHOLE_READ) return cache;
  return scope === footprint.scope
    ? { ...cache, seenToLastMs: footprint.at - at }
    : { ...cache, ignoresPreamble: true };
}

/** A rewind or a compaction shortens the history. One that grows and no longer holds its checkpoint has been altered. */
function lostAfter({ last, lost, calls }: State, { history, followsKnownCall }: Draft['request']): State['lost'] {
  if (followsKnownCall) return lost;
  if (!last?.checkpointAnchor || holds(history, last.checkpointAnchor) || history.rounds.length <= (last.rounds ?? 0))
    return lost;
  return { count: calls - lost.call > LOSS_REMEMBERED_CALLS ? 1 : lost.count + 1, call: calls };
}

function refetchedAfter(
  { refetched }: State,
  { request, sizes }: Draft,
  seen: Observation,
  refetches: readonly Refetch[],
): State['refetched'] {
  const { rates, at, history } = request;
  const added = refetches.map(({ call: { use, result } }) => {
    const tokens = Math.round(sizes.scale * (use.tokens + (result?.tokens ?? 0)));
    // A round that did nothing else is all the refetch's doing.
    const cost = seen.detour
      ? rates.costOf(seen.usage) * (tokens / seen.refetched)
      : rates.costOf(billedUsage({ ...seen.footprint, tokens, stableTokens: 0 }, 0, 0), seen.footprint.tokens);
    return { at, label: history.dialect.labelOf(use.block), tokens, cost: rates.describe(cost) };
  });
  return [...refetched, ...added].slice(-REMEMBERED_REFETCHES);
}

function afterTurn(
  state: State,
  draft: Draft,
  seen: Observation & { currency: Currency | undefined },
  { estimates, imagined, compacted }: Baseline,
  refetches: readonly Refetch[],
): State {
  const { last } = state;
  const { request, layout } = draft;
  const { footprint, usage, layers } = seen;
  const head = layout.checkpoint?.head;
  const cache = cacheAfter(state, seen, request.model);
  const before = seen.extends && !seen.isCutByClient && last?.footprint.form === layout.form ? last : undefined;
  const cost = request.rates.costOf(usage);
  return {
    ...state,
    calibration:
      before && before.footprint.scope === footprint.scope
        ? calibrated(state.calibration, footprint.tokens - before.footprint.tokens, layout.tokens - before.sentEstimate)
        : state.calibration,
    cache,
    peakTokens: Math.max(state.peakTokens, before ? before.footprint.tokens : 0),
    lost: lostAfter(state, request),
    refetched: refetchedAfter(state, draft, seen, refetches),
    prompt: promptAfterCall(request, state),
    trial: draft.trial,
    calls: state.calls + 1,
    pauses: state.pauses + Number(last !== undefined && isPause(request.cache, request.at - last.footprint.at)),
    expiries: state.expiries + Number(last !== undefined && request.at > expiryOf(last.footprint)),
    spent: state.spent + cost,
    saved: state.saved + (request.rates.costOf(estimates.direct) - cost),
    // These go by round, and a history that does not go on from the last one numbers its rounds anew.
    fetchedAgain: [
      ...new Map([
        ...(seen.extends ? state.fetchedAgain : []),
        ...refetches.map(({ subject }) => [subject, request.history.rounds.length - 1] as const),
      ]),
    ],
    restoreRefused: state.restoreRefused && seen.extends,
    last: {
      model: request.model,
      footprint: cache.ignoresPreamble ? { ...footprint, scope: request.model } : footprint,
      rounds: request.history.rounds.length,
      checkpointAnchor: head && layout.checkpoint?.anchor,
      currency: seen.currency,
      baselineCompacted: compacted || (goesOn(seen) && last?.baselineCompacted),
      imagined,
      layers,
      output: usage.output,
      sentEstimate: layout.tokens,
      clientEstimate: tokensOf(request.history),
    },
  };
}

/** A side question keeps the cache warm, for a direct client as much as for this one. */
function afterAside(state: State, { request, layout }: Draft, seen: Observation, cacheMiss: boolean): State {
  const { last } = state;
  if (last && seen.lateSummary === 'writes') {
    const cost = request.rates.costOf(seen.usage);
    return {
      ...state,
      spent: state.spent + cost,
      saved: state.saved - cost,
      last: { ...last, isSummarisedLate: true },
    };
  }
  if (last?.footprint.form !== layout.form || !seen.extends || cacheMiss || seen.usage.cacheRead === 0) return state;
  return { ...state, last: { ...last, footprint: { ...last.footprint, at: request.at } } };
}

function lateSummaryOf({ last }: State, request: Draft['request'], sizes: Sizes): Observation['lateSummary'] {
  if (!last?.baselineCompacted) return undefined;
  if (request.kind === 'turn') return last.isSummarisedLate && !sizes.extends ? 'follows' : undefined;
  const isFull = last.footprint.tokens >= fullAt(request.windows.compactsAt);
  return request.kind === 'compaction' && isFull ? 'writes' : undefined;
}

function observationOf(
  state: State,
  { request, layout, footprint, compressedByRule, changedByClient, isCut }: Draft,
  sizes: Sizes,
  usage: Usage,
  refetches: readonly Refetch[],
): Observation {
  const { history } = request;
  const { scale } = sizes;
  const tokens = promptTokens(usage);
  const { last } = state;
  const isCutByClient = changedByClient?.isCut ?? false;
  const before = sizes.extends || isCutByClient ? last : undefined;
  const lateSummary = lateSummaryOf(state, request, sizes);
  const layersBefore = (lateSummary ? last : before)?.layers;
  const newest = history.rounds.at(-1);
  const compressedAway = scale * Object.values(compressedByRule).reduce((sum, each) => sum + each, 0);
  const grown = before && !isCutByClient ? tokensOf(history) - before.clientEstimate : (newest?.tokens ?? 0);
  const branches = last && !before && !isCut && layout.checkpoint?.head;
  const held = last ? last.footprint.tokens + scale * (last.clientEstimate - last.sentEstimate) : 0;
  return {
    footprint: {
      ...footprint,
      tokens,
      stableTokens: Math.max(0, tokens - scale * (layout.tokens - layout.stableTokens)),
      preambleTokens: Math.max(0, tokens - scale * layout.tokens),
    },
    usage,
    last,
    extends: before !== undefined,
    isCutByClient,
    lateSummary,
    layers: {
      compression:
        Boolean(layersBefore?.compression) || compressedAway > 0 || layout.tail.some((turn) => turn.rewritten),
      lifetime: footprint.extension !== 'none',
      projection: layout.checkpoint?.head !== undefined || isCutByClient || Boolean(layersBefore?.projection),
    },
    hidden: scale * (tokensOf(history) - layout.tokens),
    notInDirect: branches ? Math.max(0, held - last.imagined.direct) : 0,
    added: scale * grown + (changedByClient ? compressedAway : 0),
    compressedAway,
    refetched: scale * refetches.reduce((sum, { call }) => sum + call.use.tokens + (call.result?.tokens ?? 0), 0),
    detour: refetches.length > 0 && refetches.length === newest?.calls.length,
    // A prompt past the client's limit that is not a compaction shows that the limit is the API's.
    compactsAt: tokens > request.windows.compactsAt * 1.1 ? request.windows.api : request.windows.compactsAt,
    compactsIdleFrom: request.windows.compactsIdleFrom,
  };
}
