// Whether a plan's limit will last until it resets. The pace is the window's average so far. It is taken from the meter
// itself, so use that did not go through Plateau counts too.
import { formatDuration, formatPercent } from '../format.ts';
import type { Meter } from '../meters.ts';
import { formatPoints } from '../plan.ts';

type Reading = Pick<Meter, 'lengthMs' | 'utilization' | 'resetsAt'>;

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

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

/** Undefined where it is too early to say. */
export function describePace(meter: Reading, now: number): string | undefined {
  const { lengthMs, utilization, resetsAt } = meter;
  if (utilization >= 1) return 'The limit has been reached';
  if (resetsAt === null || resetsAt <= now || utilization === 0) return undefined;
  const perMs = utilization / Math.max(MINUTE_MS, lengthMs - (resetsAt - now));
  const atReset = perMs * lengthMs;
  const end = describeRunningOut(meter, now) ?? (atReset <= 1 && `lasts, ending near ${formatPercent(atReset)}`);
  const [stepMs, step] = lengthMs > DAY_MS ? [DAY_MS, 'a day'] : [HOUR_MS, 'an hour'];
  return end ? `${formatPoints(100 * perMs * stepMs)} ${step}: ${end}` : undefined;
}
