import { expect, test } from 'vitest';
import { BodyPool } from './body-pool.ts';

test("a body's memory is used again only when its last hold has ended", () => {
  const pool = new BodyPool();
  const body = pool.take(100_000);
  const [first, second] = [body.hold(), body.hold()];
  first();
  first();
  expect(pool.take(100_000).bytes.buffer === body.bytes.buffer).toBe(false);

  second();
  const next = pool.take(100_500);
  expect([next.bytes.buffer === body.bytes.buffer, next.bytes.length]).toEqual([true, 100_500]);
  expect(pool.take(100_000).bytes.buffer === body.bytes.buffer).toBe(false);
  expect(body.hold).toThrow('given back');
});

test('a buffer is not used for a body that it is too small for, or far too large', () => {
  const pool = new BodyPool();
  const body = pool.take(1_000_000);
  body.hold()();
  expect([2_000_000, 1000].map((length) => pool.take(length).bytes.buffer === body.bytes.buffer)).toEqual([
    false,
    false,
  ]);
});
