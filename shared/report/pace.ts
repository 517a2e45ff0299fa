// Whether a plan's limit will last until it resets. The pace is the window's average so far. It is taken from the meter
// itself, so use that did not go through Plateau counts too.
import { formatDuration } from '../format.ts';
import type { Meter } from '../meters.ts';

type Reading = Pick<Meter, 'lengthMs' | 'utilization' | 'resetsAt'>;

const MINUTE_MS = 60_000;

/**
 * Work comes in bursts, so early in a window the average says too much: an ordinary first day would be forecast to go on
 * through every night. A limit is therefore on course to run out only once the share of it that is left is this much
 * less than the share of the time that is left. That needs no waiting period, and so catches a fast start.
 */
const SHORTFALL = 0.15;

/** When a limit will be full if its pace holds, or undefined where it is not on course to run out before its reset. */
export function runsOutAt(meter: Reading, now: number): number | undefined {
  const { lengthMs, utilization, resetsAt } = meter;
  if (resetsAt !== null && resetsAt <= now) return undefined;
  if (utilization >= 1) return now;
  if (resetsAt === null) return undefined;
  const leftMs = Math.min(lengthMs, resetsAt - now);
  if (1 - utilization >= ((1 - SHORTFALL) * leftMs) / lengthMs) return undefined;
  return now + ((1 - utilization) / utilization) * Math.max(MINUTE_MS, lengthMs - leftMs);
}

/** `full in 50 min`, for a limit that is on course to run out and has not yet. */
export function describeRunningOut(meter: Reading, now: number): string | undefined {
  const at = runsOutAt(meter, now) ?? now;
  return at > now ? `full in ${formatDuration(Math.max(MINUTE_MS, at - now))}` : undefined;
}

/** The share of the window's time that has gone. Undefined where its reset is not known. */
export function timeGone({ lengthMs, resetsAt }: Reading, now: number): number | undefined {
  return resetsAt === null ? undefined : Math.min(1, Math.max(0, 1 - (resetsAt - now) / lengthMs));
}

/** A limit that will last needs no words. */
export function warnOfPace(meter: Reading, now: number): string | undefined {
  if (meter.utilization >= 1) return 'Used up';
  const at = runsOutAt(meter, now);
  return at === undefined ? undefined : `Runs out in ${formatDuration(Math.max(MINUTE_MS, at - now))} at this pace`;
}

/** The one that runs out first, or else the fullest. */
export function tightest<M extends Reading>(meters: readonly M[], now: number): M | undefined {
  const endOf = (meter: M): number => runsOutAt(meter, now) ?? Number.MAX_SAFE_INTEGER;
  return meters.toSorted((a, b) => endOf(a) - endOf(b) || b.utilization - a.utilization)[0];
}
