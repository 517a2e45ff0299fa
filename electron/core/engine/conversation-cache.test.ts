import { expect, test } from 'vitest';
import { ConversationCache } from './conversation-cache.ts';

const MB = 1024 * 1024;

const ref = (sessionId: string) => ({ sessionId, conversationId: 'main' });

function startCache() {
  const cache = new ConversationCache();
  const held = new Set<{ key: string; bytes: number }>();
  function call(key: string, bytes = MB) {
    const body = { key, bytes };
    held.add(body);
    const last: any = { bytes, release: () => held.delete(body) };
    cache.keep({ last, conversation: { ref: ref(key) } } as any);
  }
  return { cache, call, held: () => [...held].map(({ key }) => key) };
}

const named = (count: number) => Array.from({ length: count }, (_, index) => `session${index}`);

test('however many conversations pass through, only a few megabytes of them are held', () => {
  const { cache, call, held } = startCache();
  for (const key of named(500)) call(key);
  expect(held()).toHaveLength(16);
  expect(named(500).filter((key) => cache.get(ref(key))).length).toBeLessThanOrEqual(200);

  call('huge', 44 * MB);
  expect(held()).toEqual(['huge']);
  cache.forget(['huge']);
  expect(held()).toEqual([]);
});

test('where more call in turn than there is room for, most are still found', () => {
  const { cache, call } = startCache();
  const turn = () =>
    named(20).filter((key, index) => {
      const isFound = cache.get(ref(key))?.last !== undefined;
      call(key, MB - index);
      return isFound;
    });
  turn();
  turn();
  expect(turn().length).toBeGreaterThanOrEqual(15);
});

test('idle conversations give way to busy ones, though they are smaller', () => {
  const { call, held } = startCache();
  for (const key of named(16)) call(key);
  for (let round = 0; round < 100; round++) for (const key of ['a', 'b']) call(key, 6 * MB);
  expect(held().slice(-2)).toEqual(['a', 'b']);
});
