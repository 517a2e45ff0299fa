import type { HistoryRow } from '../../shared/api/history.ts';
import { localDay, startOfDay } from '../../shared/format.ts';
import { noonOf } from '../app/time.ts';

export interface Day {
  day: string;
  row: HistoryRow | undefined;
}

export function daysBefore(day: string, count: number): string {
  return localDay(startOfDay(noonOf(day), -count));
}

/** A wrong clock can date one call in 1970, which must not draw twenty thousand empty days. */
const MOST_DAYS = 731;

/** Every day up to `last`, so that a day with no calls shows as a gap. With no `first`, from the earliest row. */
export function everyDay(rows: readonly HistoryRow[], first: string | undefined, last: string): Day[] {
  const byDay = new Map(rows.map((row) => [row.key, row]));
  const start = first ?? rows[0]?.key ?? last;
  const days: Day[] = [];
  for (let day = last; day >= start && days.length < MOST_DAYS; day = daysBefore(day, 1)) {
    days.push({ day, row: byDay.get(day) });
  }
  return days.reverse();
}
