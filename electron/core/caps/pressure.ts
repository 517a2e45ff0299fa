// How hard a limit presses, for the caps that hold only while one is running out. test/bench/tight.ts measures this rule.
import type { Meter } from '../../../shared/meters.ts';

export const NO_PRESSURE = 0;
/** Subagents are capped first, since the user feels that least. */
export const SUBAGENTS_CAPPED = 1;
export const ALL_CAPPED = 2;
export type Pressure = typeof NO_PRESSURE | typeof SUBAGENTS_CAPPED | typeof ALL_CAPPED;

/**
 * The share of a limit that may be used once a share `t` of its window has passed is max(start + slope × t, aim × t).
 * Early on, a burst says little about the rest of the window, so there is a head start. Later the line aims short of the
 * limit, because the pace may rise. A window of days gets more room: its nights and weekends even out a fast start.
 */
const ALLOWANCES = { hours: { start: 0.1, slope: 0.65, aim: 0.8 }, days: { start: 0.2, slope: 0.7, aim: 0.9 } };
const DAY_MS = 86_400_000;
/** Prompts are capped too once use is this far above the allowance. */
const FOR_ALL = 0.02;
/** Caps slow the pace, so lifting them at the line where they began would switch them on and off. */
const TO_LIFT = 0.08;
/** Just before a reset, a limit that would last even at this multiple of its pace is left alone. */
const SAFE_PACE = 3;

/** `before` is the pressure that was last found in this same window. */
export function pressureOf(
  { lengthMs, utilization, resetsAt }: Pick<Meter, 'lengthMs' | 'utilization' | 'resetsAt'>,
  before: Pressure,
  now: number,
): Pressure {
  if (resetsAt !== null && resetsAt <= now) return NO_PRESSURE;
  if (utilization >= 1) return ALL_CAPPED;
  if (resetsAt === null) return NO_PRESSURE;
  const left = Math.min(1, (resetsAt - now) / lengthMs);
  const passed = 1 - left;
  const { start, slope, aim } = ALLOWANCES[lengthMs > DAY_MS ? 'days' : 'hours'];
  const excess = utilization - Math.max(start + slope * passed, aim * passed);
  if (excess < -TO_LIFT) return NO_PRESSURE;
  const wouldLast = SAFE_PACE * utilization * left < (1 - utilization) * passed;
  if (excess <= 0 || wouldLast) return before;
  return excess > FOR_ALL || before === ALL_CAPPED ? ALL_CAPPED : SUBAGENTS_CAPPED;
}
