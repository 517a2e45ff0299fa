import { expect, test, vi } from 'vitest';
import { Lanes } from './lanes.ts';

const MB = 1024 * 1024;
const laneOf = (bytes: number): any => ({
  parsed: { body: { length: bytes } },
  conversation: { releaseWorld: vi.fn() },
});

test('however many conversations pass through, only the latest few megabytes of them are held', () => {
  const lanes = new Lanes();
  const keys = Array.from({ length: 500 }, (_, index) => `session${index}`);
  for (const key of keys) {
    lanes.keep(key, laneOf(MB));
    lanes.keep('busy', laneOf(MB));
  }
  expect([...keys, 'busy'].filter((key) => lanes.get(key))).toEqual([...keys.slice(-27), 'busy']);
  expect(keys.filter((key) => lanes.get(key)?.conversation.releaseWorld.mock.calls.length === 0)).toEqual(
    keys.slice(-5),
  );

  lanes.keep('huge', laneOf(44 * MB));
  expect([...keys, 'busy', 'huge'].filter((key) => lanes.get(key))).toEqual(['huge']);
});
