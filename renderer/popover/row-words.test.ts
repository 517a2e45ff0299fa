import { expect, test } from 'vitest';
import { savingColumn, shortTask } from './row-words.ts';

test.each([
  ['Fix the totals', 'Fix the totals'],
  ['Rain is counted twice. Find out why', 'Rain is counted twice…'],
  ['  One\r\n\r\ntwo ', 'One two'],
  ['直'.repeat(300), `${'直'.repeat(60)}…`],
])('a task is cut to its opening words: %#', (task, short) => {
  expect(shortTask(task, 6)).toBe(short);
});

const onPlan = (...names) => ({
  currency: 'plan',
  plan: { use: 1, savedShare: 0.1, limits: names.map((name) => ({ name })) },
});
const onKey = { currency: 'list', list: {} };

test.each([
  [[onKey], 'Saved'],
  [[onPlan('5-hour', 'weekly')], 'Saved, of the 5-hour limit'],
  [[onPlan('5-hour', 'weekly'), onPlan('weekly')], 'Saved, of the weekly limit'],
  [[onPlan('5-hour'), onPlan()], 'Saved, of plan use'],
  [[onKey, onPlan('weekly')], 'Saved, $ or % of the weekly limit'],
])('every percentage in the column means the same: %#', (sessions, title) => {
  const column = savingColumn(sessions);
  expect(column.title).toBe(title);
  const limits = sessions.filter((each) => each !== onKey).map((each) => column.billOf(each).limits[0]?.name);
  expect(new Set(limits).size).toBeLessThanOrEqual(1);
});
