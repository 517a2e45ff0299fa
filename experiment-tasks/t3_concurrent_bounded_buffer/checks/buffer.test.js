import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { BoundedBuffer, ClosedError } from '../buffer.js';

const isPending = (promise) => Promise.race([promise.then(() => false), tick(true)]);

test('gives the oldest item', async () => {
  const buffer = new BoundedBuffer(2);
  await buffer.put(undefined);
  await buffer.put(1);
  assert.deepEqual([await buffer.take(), await buffer.take()], [undefined, 1]);
});
test('a full buffer holds the producer', async () => {
  const buffer = new BoundedBuffer(1);
  await buffer.put(1);
  const put = buffer.put(2);
  assert.deepEqual([await isPending(put), buffer.size], [true, 1]);
  await buffer.take();
  assert.equal(await isPending(put), false);
});
test('consumers are served in order', async () => {
  const buffer = new BoundedBuffer(1);
  const takes = [buffer.take(), buffer.take()];
  await Promise.all([buffer.put('a'), buffer.put('b')]);
  assert.deepEqual(await Promise.all(takes), ['a', 'b']);
});
test('capacity 0 hands over', async () => {
  const buffer = new BoundedBuffer(0);
  const put = buffer.put('a');
  assert.ok(await isPending(put));
  assert.equal(await buffer.take(), 'a');
  await put;
});
test('closing rejects producers and keeps items', async () => {
  const buffer = new BoundedBuffer(1);
  await buffer.put(1);
  const put = buffer.put(2);
  buffer.close();
  await assert.rejects(put, ClosedError);
  await assert.rejects(buffer.put(3), ClosedError);
  assert.equal(await buffer.take(), 1);
  await assert.rejects(buffer.take(), ClosedError);
});
test('closing rejects a waiting consumer', async () => {
  const buffer = new BoundedBuffer(1);
  const take = buffer.take();
  buffer.close();
  await assert.rejects(take, ClosedError);
});
test('many consumers see each item once', async () => {
  const buffer = new BoundedBuffer(3);
  const items = Array.from({ length: 100 }, (_, index) => index);
  const consumers = [1, 2, 3].map(() => Array.fromAsync(buffer));
  await Promise.all(items.map((item) => buffer.put(item)));
  buffer.close();
  assert.deepEqual(
    (await Promise.all(consumers)).flat().sort((a, b) => a - b),
    items,
  );
});
