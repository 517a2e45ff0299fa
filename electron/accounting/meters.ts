// A plan's meters as they stand now.
import type { PlanMeters } from '../../shared/api/overview.ts';
import { METER_NAMES, METERS } from '../../shared/report/pace.ts';

/** Leaves out a meter whose window has reset since it was read. `until` is when the next one does. */
export function currentMeters(stored: PlanMeters | null, now: number): { meters: PlanMeters | null; until: number } {
  if (!stored) return { meters: null, until: Infinity };
  const meters = { ...stored };
  let until = Infinity;
  for (const name of METER_NAMES) {
    const endsAt = stored[name]?.resetsAt ?? stored.readAt + METERS[name].lengthMs;
    if (endsAt <= now) meters[name] = null;
    else if (meters[name]) until = Math.min(until, endsAt);
  }
  return { meters: meters.fiveHour || meters.weekly ? meters : null, until };
}
