import { expect, test, vi } from 'vitest';
import { Lanes } from './lanes.ts';

const MB = 1024 * 1024;

function startLanes() {
  const lanes = new Lanes();
  const held = new Set<{ key: string; bytes: number }>();
  function call(key: string, bytes = MB) {
    const body = { key, bytes };
    held.add(body);
    const last: any = { parsed: { body: { length: bytes } }, release: () => held.delete(body) };
    lanes.keep(key, { last, conversation: { releaseWorld: vi.fn(), ref: { sessionId: key } } } as any);
  }
  return { lanes, call, held: () => [...held].map(({ key }) => key) };
}

const named = (count: number) => Array.from({ length: count }, (_, index) => `session${index}`);

test('however many conversations pass through, only a few megabytes of them are held', () => {
  const { lanes, call, held } = startLanes();
  for (const key of named(500)) call(key);
  expect(held()).toHaveLength(16);
  expect(named(500).filter((key) => lanes.get(key)).length).toBeLessThanOrEqual(200);
  expect(held().filter((key) => lanes.get(key).conversation.releaseWorld.mock.calls.length === 0)).toHaveLength(4);

  call('huge', 44 * MB);
  expect(held()).toEqual(['huge']);
  lanes.forget(['huge']);
  expect(held()).toEqual([]);
});

test('where more call in turn than there is room for, most are still found', () => {
  const { lanes, call } = startLanes();
  const turn = () =>
    named(20).filter((key, index) => {
      const isFound = lanes.get(key)?.last !== undefined;
      call(key, MB - index);
      return isFound;
    });
  turn();
  turn();
  expect(turn().length).toBeGreaterThanOrEqual(15);
});

test('idle conversations give way to busy ones, though they are smaller', () => {
  const { call, held } = startLanes();
  for (const key of named(16)) call(key);
  for (let round = 0; round < 100; round++) for (const key of ['a', 'b']) call(key, 6 * MB);
  expect(held().slice(-2)).toEqual(['a', 'b']);
});
