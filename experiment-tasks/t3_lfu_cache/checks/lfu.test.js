import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LfuCache } from '../lfu.js';

function after(uses, capacity = 3) {
  const cache = new LfuCache(capacity);
  for (const key of uses) cache.set(key, key.toUpperCase());
  return cache;
}

test('counts gets and sets', () => {
  const cache = after('aa');
  assert.deepEqual([cache.get('a'), cache.frequency('a')], ['A', 3]);
});
test('a miss counts nothing', () => {
  const cache = after('a');
  assert.deepEqual([cache.get('z'), cache.frequency('z'), cache.size], [undefined, 0, 1]);
});
test('evicts the rarest', () => assert.equal(after('aabccd').peek('b'), undefined));
test('breaks a tie by last use', () => assert.deepEqual(after('abccba').resize(0), ['c', 'b', 'a']));
test('a new key is never its own victim', () => assert.equal(after('aabbccd').peek('d'), 'D'));
test('an evicted key starts again', () => assert.equal(after('aaba', 1).frequency('a'), 1));
test('peek changes nothing', () => {
  const cache = after('ab');
  cache.peek('a');
  assert.deepEqual(cache.resize(1), ['a']);
});
test('evicts rightly after a delete', () => {
  const cache = after('abbbcccc');
  assert.deepEqual([cache.delete('a'), cache.delete('a'), cache.resize(1)], [true, false, ['b']]);
});
test('capacity 0', () => assert.equal(after('a', 0).size, 0));
test('grows', () => {
  const cache = after('ab', 2);
  assert.deepEqual(cache.resize(3), []);
  cache.set('c', 1);
  assert.equal(cache.size, 3);
});
