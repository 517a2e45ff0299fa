import { expect, test } from 'vitest';
import { createPromptCache } from './cache.ts';

const MINUTE = 60_000;
/** Each block is 1,000 tokens. */
const block = (name: string) => ({ type: 'text', text: name.padEnd(2492, '.') });
const marked = (content, ttl?) => ({ ...content, cache_control: { type: 'ephemeral', ttl } });
const request = (content, model = 'claude-opus-5-6') => ({ model, messages: [{ role: 'user', content }] });
const first = request([block('a'), marked(block('b'))]);

test('writes up to the marker, and reads that much on a request that extends it', () => {
  const cache = createPromptCache();
  expect(cache.bill(first, 0)).toMatchObject({ cacheRead: 0, cacheWrite5m: 2000, input: 0 });
  const next = request([block('a'), block('b'), marked(block('c')), block('d')]);
  expect(cache.bill(next, 0)).toMatchObject({ cacheRead: 2000, cacheWrite5m: 1000, input: 1000 });
});

test('has no entry where no request put a marker', () => {
  const cache = createPromptCache();
  cache.bill(first, 0);
  expect(cache.bill(request([block('a'), marked(block('x'))]), 0).cacheRead).toBe(0);
});

test('keeps an entry for its lifetime from the last use', () => {
  const cache = createPromptCache();
  expect([0, 4, 8, 14].map((at) => cache.bill(first, at * MINUTE).cacheRead)).toEqual([0, 2000, 2000, 0]);
});

test('bills each lifetime up to its own marker, and expires them apart', () => {
  const cache = createPromptCache();
  const mixed = request([marked(block('a'), '1h'), block('b'), marked(block('c'))]);
  expect(cache.bill(mixed, 0)).toMatchObject({ cacheWrite1h: 1000, cacheWrite5m: 2000 });
  expect(cache.bill(mixed, 30 * MINUTE)).toMatchObject({ cacheRead: 1000, cacheWrite1h: 0, cacheWrite5m: 2000 });
});

test('looks back twenty positions, where a run of results is one', () => {
  const readAfter = (count, make) => {
    const cache = createPromptCache();
    cache.bill(first, 0);
    const between = Array.from({ length: count }, (_, index) => make(`n${index}`));
    return cache.bill(request([block('a'), block('b'), ...between, marked(block('z'))]), 0).cacheRead;
  };
  expect(readAfter(18, block)).toBe(2000);
  expect(readAfter(19, block)).toBe(0);
  expect(readAfter(40, (id) => ({ type: 'tool_result', tool_use_id: id }))).toBe(2000);
});

test('shares nothing between models, and caches nothing below the minimum', () => {
  const cache = createPromptCache();
  cache.bill(first, 0);
  expect(cache.bill({ ...first, model: 'claude-sonnet-5-6' }, 0).cacheRead).toBe(0);
  expect(cache.bill({ ...first, model: 'claude-haiku-4-5' }, 0)).toMatchObject({ cacheWrite5m: 0, input: 1472 });
});
