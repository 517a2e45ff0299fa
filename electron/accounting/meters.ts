// A subscription's limits, read off reply headers. Anthropic publishes no schema for them, so any may be missing.
import type { Meter, PlanMeters } from '../../shared/api/overview.ts';

export type ReplyHeaders = Readonly<Record<string, string | string[] | undefined>>;

const HOUR_MS = 3_600_000;
const WINDOW_MS = { fiveHour: 5 * HOUR_MS, weekly: 7 * 24 * HOUR_MS };

/** Undefined for a reply with no meter, as on an API key. */
export function parseMeters(headers: ReplyHeaders, readAt: number): PlanMeters | undefined {
  const fiveHour = parseMeter(headers, '5h');
  const weekly = parseMeter(headers, '7d');
  return fiveHour || weekly ? { fiveHour, weekly, readAt } : undefined;
}

function parseMeter(headers: ReplyHeaders, window: string): Meter | null {
  const read = (field: string): number | undefined => {
    const [text = ''] = [headers[`anthropic-ratelimit-unified-${window}-${field}`]].flat();
    return /^\d{1,11}(\.\d+)?$/.test(text) ? Number(text) : undefined;
  };
  const utilization = read('utilization');
  const resetSeconds = read('reset');
  if (utilization === undefined) return null;
  return { utilization, resetsAt: resetSeconds === undefined ? null : resetSeconds * 1000 };
}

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
