// A plan's meters as they stand now.
import type { PlanMeters } from '../../shared/api/overview.ts';

const HOUR_MS = 3_600_000;
const WINDOW_MS = { fiveHour: 5 * HOUR_MS, weekly: 7 * 24 * HOUR_MS };

/** Leaves out a meter whose window has reset since it was read. `until` is when the next one does. */
export function currentMeters(stored: PlanMeters | null, now: number): { meters: PlanMeters | null; until: number } {
  if (!stored) return { meters: null, until: Infinity };
  const meters = { ...stored };
  let until = Infinity;
  for (const name of ['fiveHour', 'weekly'] as const) {
    const endsAt = stored[name]?.resetsAt ?? stored.readAt + WINDOW_MS[name];
    if (endsAt <= now) meters[name] = null;
    else if (meters[name]) until = Math.min(until, endsAt);
  }
  return { meters: meters.fiveHour || meters.weekly ? meters : null, until };
}
