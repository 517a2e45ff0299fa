import { afterEach, expect, test, vi } from 'vitest';
import type { HistoryRow } from '../../shared/api/history.ts';
import { everyDay } from './days.ts';

const rows = (...days: string[]) => days.map((key) => ({ key }) as HistoryRow);

afterEach(() => vi.unstubAllEnvs());

test.each(['UTC', 'America/Santiago', 'Pacific/Auckland'])(
  'days without calls are gaps, across a change of clocks in %s',
  (zone) => {
    vi.stubEnv('TZ', zone);
    const days = everyDay(rows('2026-09-05', '2026-09-07'), '2026-09-04', '2026-09-07');
    expect(days.map(({ day, row }) => [day, row !== undefined])).toEqual([
      ['2026-09-04', false],
      ['2026-09-05', true],
      ['2026-09-06', false],
      ['2026-09-07', true],
    ]);
  },
);

test('all time starts at the earliest call, but two years back at most', () => {
  expect(everyDay(rows('2026-12-23'), undefined, '2026-12-25')).toHaveLength(3);
  expect(everyDay(rows('1970-01-01'), undefined, '2026-12-25')).toHaveLength(731);
});
