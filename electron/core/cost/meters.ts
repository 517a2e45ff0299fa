// What is believed of an account's meters, given replies that overlap, lack a header, or make no sense.
import type { Meter } from '../../../shared/meters.ts';

export interface KeptMeter extends Meter {
  readAt: number;
  /** Since when every reading has been well under `utilization`. */
  lowerSince?: number;
}

const MINUTE_MS = 60_000;
/** Two replies may name a window's end a little differently. */
export const SAME_WINDOW_MS = 30 * MINUTE_MS;
/** Calls under way can take a meter a little past its limit, but never this far. */
const MOST_UTILIZATION = 1.5;
/**
 * Replies that overlap end out of order, so a lower reading is taken for an older one. But a fall of this share that lasts
 * this long is no late reply: the provider has enlarged the limit, or emptied it.
 */
const TRUE_FALL = { share: 0.05, lastsMs: 15 * MINUTE_MS };
/** A meter that the provider has not sent for this long, while it sent others, is no longer part of the plan. */
const FORGOTTEN_AFTER_MS = 7 * 24 * 60 * MINUTE_MS;
const MOST_METERS = 16;

export function isPlausible({ utilization }: Pick<Meter, 'utilization'>): boolean {
  return utilization >= 0 && utilization <= MOST_UTILIZATION;
}

/** When its reading stops being true. */
export function endOf({ resetsAt, readAt, lengthMs }: KeptMeter): number {
  return resetsAt ?? readAt + lengthMs;
}

/** Shortest first, and of one length first the meter that counts all models. Those that took a reading have `readAt` at `now`. */
export function metersAfter(kept: readonly KeptMeter[], readings: readonly Meter[], now: number): KeptMeter[] {
  const meters = new Map(kept.map((meter) => [meter.id, meter]));
  for (const reading of readings.filter(isPlausible)) {
    const after = meterAfter(meters.get(reading.id), reading, now);
    if (after) meters.set(reading.id, after);
  }
  return [...meters.values()]
    .filter((meter) => endOf(meter) > now || now - meter.readAt < FORGOTTEN_AFTER_MS)
    .sort((a, b) => a.lengthMs - b.lengthMs || (a.family ?? '').localeCompare(b.family ?? ''))
    .slice(0, MOST_METERS);
}

/** Undefined for a late reply from a window that has ended. */
function meterAfter(kept: KeptMeter | undefined, reading: Meter, now: number): KeptMeter | undefined {
  if (reading.resetsAt !== null && reading.resetsAt < now) return undefined;
  const isInReach = reading.resetsAt !== null && reading.resetsAt <= now + reading.lengthMs + SAME_WINDOW_MS;
  const resetsAt = isInReach ? reading.resetsAt : null;
  const fresh = { ...reading, resetsAt, readAt: now };
  if (!kept || endOf(kept) <= now) return fresh;
  if (resetsAt !== null && kept.resetsAt !== null && Math.abs(resetsAt - kept.resetsAt) > SAME_WINDOW_MS) return fresh;

  const inWindow = { ...fresh, resetsAt: kept.resetsAt ?? resetsAt };
  const fall = kept.utilization - reading.utilization;
  if (fall < TRUE_FALL.share) return { ...inWindow, utilization: Math.max(kept.utilization, reading.utilization) };
  const lowerSince = kept.lowerSince ?? now;
  return now - lowerSince >= TRUE_FALL.lastsMs ? inWindow : { ...inWindow, utilization: kept.utilization, lowerSince };
}

/** The meter that weights are learnt from: the shortest that counts all models, as it gives the most windows. */
export function learningMeter<M extends Meter>(meters: readonly M[]): M | undefined {
  return meters.find(({ family }) => family === null);
}
