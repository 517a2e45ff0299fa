import type { IncomingHttpHeaders } from 'node:http';

export interface ServiceClock {
  now(this: void): number;
  timeOf(this: void, headers: IncomingHttpHeaders): number;
}

export function ownClock(now: () => number): ServiceClock {
  return { now, timeOf: () => now() };
}

/** The time is that of the latest request's `Date` header, and `fallback`'s until one has come. */
export function replayClock(fallback: () => number): ServiceClock {
  let latest: number | undefined;
  const now = (): number => latest ?? fallback();
  return {
    now,
    timeOf({ date = '' }) {
      latest = Date.parse(date) || latest;
      return now();
    },
  };
}
