import assert from 'node:assert/strict';
import { test } from 'node:test';
import { appendFileSync, mkdtempSync, readFileSync } from 'node:fs';
import { PersistentQueue } from '../queue.js';

function holding(...values) {
  const path = `${mkdtempSync('queue-')}/log`;
  const queue = new PersistentQueue(path);
  for (const value of values) queue.push(value);
  return { path, queue, reopen: () => new PersistentQueue(path) };
}

test('gives messages in order', () => {
  const { queue } = holding('a', null);
  assert.deepEqual(
    [queue.reserve(), queue.reserve(), queue.reserve()],
    [{ id: 1, value: 'a' }, { id: 2, value: null }, undefined],
  );
});
test('a released message keeps its place', () => {
  const { queue } = holding('a', 'b');
  queue.release(queue.reserve().id);
  assert.equal(queue.reserve().value, 'a');
});
test('refuses an id that is not reserved', () => {
  const { queue } = holding('a');
  assert.throws(() => queue.ack(1));
  assert.throws(() => queue.release(1));
  assert.equal(queue.size, 1);
});
test('redelivers only what was not acknowledged', () => {
  const { queue, reopen } = holding('a', { text: 'é\n' });
  queue.ack(queue.reserve().id);
  queue.reserve();
  assert.deepEqual(reopen().reserve(), { id: 2, value: { text: 'é\n' } });
});
test('survives half a line', () => {
  const { path, reopen } = holding('é');
  appendFileSync(path, '{"ty');
  reopen().push('b');
  assert.equal(reopen().size, 2);
});
test('compaction drops what was acknowledged', () => {
  const { queue, path, reopen } = holding('finished', 'b');
  queue.ack(queue.reserve().id);
  queue.reserve();
  queue.compact();
  assert.doesNotMatch(readFileSync(path, 'utf8'), /finished/);
  assert.equal(reopen().size, 1);
});
test('ids outlive compaction', () => {
  const { queue, reopen } = holding('a');
  queue.ack(queue.reserve().id);
  queue.compact();
  assert.equal(reopen().push('b'), 2);
});
