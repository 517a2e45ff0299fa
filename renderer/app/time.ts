import { useEffect, useState } from 'react';
import { formatDuration, localDay } from '../../shared/format.ts';

export const MINUTE = 60_000;

/** The time, for countdowns. It ticks once a minute and at the deadline, and not at all while the page is hidden. */
export function useNow(deadline = 0): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const wait = (): number => (deadline > Date.now() ? Math.min(MINUTE, deadline - Date.now()) : MINUTE);
    const tick = (): void => {
      clearTimeout(timer);
      if (document.hidden) return;
      setNow(Date.now());
      timer = setTimeout(tick, wait());
    };
    timer = setTimeout(tick, wait());
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, [deadline]);
  return now;
}

const clock = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' });
const monthAndDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

/** The time alone for today, with the day for this year, and the date alone before that. */
export function formatMoment(at: number, now: number): string {
  if (localDay(at) === localDay(now)) return clock.format(at);
  if (new Date(at).getFullYear() !== new Date(now).getFullYear()) return fullDate.format(at);
  return `${monthAndDay.format(at)}, ${clock.format(at)}`;
}

/** Noon, because a date with no time is read as UTC, and some zones skip midnight. */
export function noonOf(day: string): number {
  return new Date(`${day}T12:00`).getTime();
}

export function formatDay(day: string, length: 'short' | 'full' = 'full'): string {
  return (length === 'short' ? monthAndDay : fullDate).format(noonOf(day));
}

/** For a countdown with little room: `4m`, `2h 5m`, `3d 4h`. */
export function formatTimeLeft(ms: number): string {
  return formatDuration(Math.max(MINUTE, ms)).replace(/ ([dhm])(?:in)?/g, '$1');
}
