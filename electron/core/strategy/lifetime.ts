// A pause that outlasts the cache pays for the whole context again. Where a provider offers a longer lifetime, that costs
// more to write, so it is chosen only for a conversation that has shown such pauses.
import type { Extension } from '../cost/cache.ts';
import { TUNING } from './tuning.ts';

/** Taken to have passed with no pause before the first call, so that one early pause does not count for too much. */
const QUIET_CALLS = 20;

export interface Rhythm {
  calls: number;
  pauses: number;
  /** The usual lifetime has run out since the last call. */
  hasExpired: boolean;
  /** The longer lifetime costs no more, as on a plan. */
  isFree: boolean;
  /** Whether the dearer write could be lost, should no pause follow, without the conversation losing much. */
  affords: (extension: Extension) => boolean;
}

export function chooseExtension(current: Extension, { calls, pauses, hasExpired, isFree, affords }: Rhythm): Extension {
  if (pauses === 0) return 'none';
  const wanted = isFree || pauses * TUNING.callsPerPause >= calls + QUIET_CALLS ? 'all' : 'head';
  // An entry is no base for one with a longer lifetime, so extending further is free only once it has expired.
  const reachesFurther = current === 'none' || (current === 'head' && wanted === 'all');
  if (!reachesFurther) return wanted;
  return hasExpired ? (([wanted, 'head'] as const).find(affords) ?? current) : current;
}
