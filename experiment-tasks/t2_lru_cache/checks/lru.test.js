import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LruCache } from '../lru.js';

function filled(onEvict) {
  const cache = new LruCache(2, onEvict);
  cache.set('a', undefined);
  cache.set('b', 2);
  return cache;
}

test('refuses a bad capacity', () => {
  for (const bad of [0, -1, 1.5]) assert.throws(() => new LruCache(bad), RangeError);
});
test('gets what was set', () => assert.deepEqual([filled().get('b'), filled().get('z')], [2, undefined]));
test('get is a use, also of undefined', () => {
  const cache = filled();
  cache.get('a');
  cache.set('c', 3);
  assert.deepEqual(cache.keys(), ['c', 'a']);
});
test('has is no use', () => {
  const cache = filled();
  assert.ok(cache.has('a'));
  cache.set('c', 3);
  assert.deepEqual(cache.keys(), ['c', 'b']);
});
test('an update evicts nothing', () => {
  const cache = filled(assert.fail);
  cache.set('a', 5);
  assert.deepEqual([cache.size, cache.keys()], [2, ['a', 'b']]);
});
test('reports an eviction', () => {
  const seen = [];
  const cache = filled((...entry) => seen.push(entry));
  cache.set('c', 3);
  cache.set('d', 4);
  assert.deepEqual(seen, [
    ['a', undefined],
    ['b', 2],
  ]);
});
test('deletes quietly', () => {
  const cache = filled(assert.fail);
  assert.deepEqual([cache.delete('a'), cache.delete('a'), cache.size], [true, false, 1]);
});
