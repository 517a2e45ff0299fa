import { expect, test } from 'vitest';
import { NO_USAGE, promptTokens } from '../../../../shared/usage.ts';
import { compactedAt } from './compact-sooner.ts';

/** Calls whose prompts have these sizes in thousands, each finding the one before in the cache. */
const callsOf = (...sizes) =>
  sizes.map((size, index) => {
    const cacheRead = sizes[index - 1] < size ? sizes[index - 1] * 1000 : 0;
    const usage = { ...NO_USAGE, cacheRead, input: size * 1000 - cacheRead, output: 100 };
    return { at: index, kind: 'turn', model: 'gpt-6.3-astra', usage, extraUsage: [], priceFactor: 1 } as const;
  });
const turnSizes = (calls) =>
  calls.filter(({ kind, work }) => kind === 'turn' && !work).map(({ usage }) => promptTokens(usage) / 1000);

test('a conversation that stays under the limit is left as it is', () => {
  const calls = callsOf(20, 60, 99);
  expect(compactedAt(calls, 100_000)).toBe(calls);
});

test('after a prompt reaches the limit, a summary is paid for, and the history grows from a cold start', () => {
  const after = compactedAt(callsOf(90, 110, 120, 130, 190, 200), 100_000);
  expect(turnSizes(after)).toEqual([90, 110, 25, 50, 110, 25]);
  expect(after[2]).toMatchObject({ kind: 'compaction', usage: { cacheRead: 110_000, input: 10_000, output: 3000 } });
  expect(after[4].usage).toMatchObject({ cacheRead: 0, input: 25_000 });
  expect(after[5].usage).toMatchObject({ cacheRead: 40_000, input: 10_000 });
});

test('once the recorded history has started anew, it is taken as it was', () => {
  expect(turnSizes(compactedAt(callsOf(110, 120, 130, 30, 40), 100_000))).toEqual([110, 25, 50, 30, 40]);
});
