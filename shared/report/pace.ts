// Whether a plan's limit will last until it resets.
import type { Meter } from '../api/overview.ts';
import { formatDuration, formatPercent } from '../format.ts';
import { formatPoints } from '../plan.ts';

const HOUR_MS = 3_600_000;

export const METER_NAMES = ['fiveHour', 'weekly'] as const;
export type MeterName = (typeof METER_NAMES)[number];

/** A pace needs `settlesMs` of the window behind it, and is given for each `stepMs`. */
export const METERS = {
  fiveHour: { label: '5-hour', lengthMs: 5 * HOUR_MS, settlesMs: HOUR_MS / 6, stepMs: HOUR_MS, step: 'an hour' },
  weekly: { label: 'Weekly', lengthMs: 168 * HOUR_MS, settlesMs: 12 * HOUR_MS, stepMs: 24 * HOUR_MS, step: 'a day' },
} as const;

export interface Pace {
  /** The share of the limit that is used in each step. */
  rate: number;
  /** Undefined where the limit lasts until it resets. */
  reachedInMs: number | undefined;
  atReset: number;
}

/** The window's average so far, from the meter itself, so that use elsewhere counts too. */
export function paceOf(name: MeterName, { utilization, resetsAt }: Meter, now: number): Pace | undefined {
  const { lengthMs, settlesMs, stepMs } = METERS[name];
  const leftMs = (resetsAt ?? 0) - now;
  const elapsedMs = lengthMs - leftMs;
  if (leftMs <= 0 || elapsedMs < settlesMs || utilization <= 0) return undefined;
  const perMs = utilization / elapsedMs;
  const atReset = utilization + perMs * leftMs;
  return { rate: perMs * stepMs, atReset, reachedInMs: atReset > 1 ? Math.max(0, 1 - utilization) / perMs : undefined };
}

export function describePace(name: MeterName, { rate, reachedInMs, atReset }: Pace): string {
  if (reachedInMs === 0) return 'The limit has been reached';
  const end =
    reachedInMs === undefined
      ? `lasts, ending near ${formatPercent(atReset)}`
      : `full in ${formatDuration(Math.max(60_000, reachedInMs))}`;
  return `${formatPoints(rate, 1)} ${METERS[name].step}: ${end}`;
}
