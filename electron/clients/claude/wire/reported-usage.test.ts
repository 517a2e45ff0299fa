import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../../shared/usage.ts';
import { billedUsage, withLaterUsage } from './reported-usage.ts';

const START = { input_tokens: 10, cache_read_input_tokens: 500, cache_creation_input_tokens: 40, output_tokens: 1 };

test.each([0, null])('input counts of %s in the last event leave the first ones standing', (nothing) => {
  const last = { input_tokens: nothing, cache_read_input_tokens: nothing, cache_creation_input_tokens: nothing };
  expect(withLaterUsage(START, { ...last, output_tokens: 42 })).toEqual({ ...START, output_tokens: 42 });
});

test('a refusal before any output is free, unless its kind is charged for', () => {
  const usage = { ...START, output_tokens: 0 };
  expect(billedUsage(usage, 'm', { category: 'cyber' }).usage).toEqual(NO_USAGE);
  expect(billedUsage(usage, 'm', { category: 'bio' }).usage).toMatchObject({ cacheRead: 500 });
  expect(billedUsage(START, 'm', { category: 'cyber' }).usage).toMatchObject({ cacheRead: 500 });
});

test('web searches are counted', () => {
  expect(billedUsage({ ...START, server_tool_use: { web_search_requests: 3 } }, 'm').webSearches).toBe(3);
});
