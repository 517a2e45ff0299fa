// On an API key the client caches for five minutes, and a longer pause pays for the whole context again. An hour's
// cache costs more to write, so it is chosen only for a conversation that has shown such pauses.
import { LIFETIME_MS, type Reach } from '../cost/cache.ts';

/** Pauses for each call above which the whole request is worth the dearer write. */
const BUSY_PAUSE_RATE = { projecting: 0.1, otherwise: 0.01 };
/** Calls assumed to have passed without a pause before the first, so that one early pause is not read as a habit. */
const QUIET_PRIOR_CALLS = 20;

export interface Rhythm {
  calls: number;
  pauses: number;
  gapMs: number;
  projecting: boolean;
  /** The longer lifetime costs no more, as on a plan. */
  isFree: boolean;
  /** Whether the dearer write could be lost, should no pause follow, without the conversation losing much. */
  affords: (reach: Reach) => boolean;
}

export function chooseReach(current: Reach, { calls, pauses, gapMs, projecting, isFree, affords }: Rhythm): Reach {
  if (pauses === 0) return 'none';
  const wanted =
    isFree || pauses / (calls + QUIET_PRIOR_CALLS) >= BUSY_PAUSE_RATE[projecting ? 'projecting' : 'otherwise']
      ? 'all'
      : 'head';
  // A five-minute entry is no base for a longer one, so reaching further is free only once it has expired.
  const reachesFurther = current === 'none' || (current === 'head' && wanted === 'all');
  if (!reachesFurther) return wanted;
  return gapMs > LIFETIME_MS['5m'] ? (([wanted, 'head'] as const).find(affords) ?? current) : current;
}
