// Which calls paid again for tokens that the call before had sent, and why. Every report of cache misses starts here.
import { type CacheLifetime, NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import { baseModelId } from '../cost/prices.ts';
import type { UseRow } from '../report/tally.ts';
import { splitPrompt } from './pricing.ts';

/** The history was replaced on purpose: by the client's summary, or by Plateau. */
type Restart = 'compaction' | 'checkpoint';

export interface Rewrite {
  cause: Restart | 'pause' | 'model' | 'other';
  /** How far into the prompt the tokens reach that the call before had sent already. */
  sentBefore: number;
}

type Rewritten = UseRow & { rewrite?: Rewrite };

/** Markers lag a little behind the end of a prompt, which is no miss. */
const LEAST_REWRITE_TOKENS = 2000;
const LIFETIME_MINUTES: Record<CacheLifetime, number> = { '5m': 5, '1h': 60 };

/** For all the calls of one conversation, oldest first. By default the cache lasts as long as its last write was for. */
export function withRewrites<Row extends UseRow>(
  calls: readonly Row[],
  restartOf: (call: Row) => Restart | undefined,
  fixedLifetimeMs?: number,
): (Row & Rewritten)[] {
  let previous: Row | undefined;
  let lifetime: CacheLifetime = '5m';
  let isCompacted = false;
  return calls.map((call) => {
    const { usage } = call;
    const restart = restartOf(call);
    isCompacted ||= call.kind === 'compaction' || restart === 'compaction';
    if (call.kind !== 'turn' || promptTokens(usage) === 0) return call;
    const lifetimeMs = fixedLifetimeMs ?? LIFETIME_MINUTES[lifetime] * 60_000;
    const rewrite = previous && rewriteOf(call, previous, isCompacted ? 'compaction' : restart, lifetimeMs);
    if (usage.cacheWrite1h + usage.cacheWrite5m > 0) lifetime = usage.cacheWrite5m > 0 ? '5m' : '1h';
    [previous, isCompacted] = [call, false];
    return { ...call, rewrite };
  });
}

function rewriteOf(
  call: UseRow,
  previous: UseRow,
  restart: Restart | undefined,
  lifetimeMs: number,
): Rewrite | undefined {
  const sentBefore = Math.min(promptTokens(previous.usage), promptTokens(call.usage));
  if (sentBefore - call.usage.cacheRead < LEAST_REWRITE_TOKENS) return undefined;
  // A summary is new text, however cold the cache. A checkpoint on a cold cache only shortens what had to be resent anyway.
  if (restart === 'compaction') return { cause: restart, sentBefore };
  if (call.at - previous.at > lifetimeMs) return { cause: 'pause', sentBefore };
  const isSwitched = baseModelId(call.model) !== baseModelId(previous.model);
  return { cause: isSwitched ? 'model' : (restart ?? 'other'), sentBefore };
}

/** A history that was replaced on purpose is no miss. */
export function isMiss({ rewrite }: Rewritten): boolean {
  return rewrite !== undefined && rewrite.cause !== 'compaction' && rewrite.cause !== 'checkpoint';
}

/** A miss while the cache should still have held the history. One that expired in a pause is no break. */
export function isBreak(call: Rewritten): boolean {
  return isMiss(call) && call.rewrite?.cause !== 'pause';
}

/** The tokens that a call sent again and did not find in the cache. */
export function missedBy(call: Rewritten): Usage {
  if (!call.rewrite || !isMiss(call)) return NO_USAGE;
  return { ...splitPrompt(call.usage, call.rewrite.sentBefore)[0], cacheRead: 0 };
}
