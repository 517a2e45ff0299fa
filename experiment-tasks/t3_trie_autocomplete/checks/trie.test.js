import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Autocomplete } from '../trie.js';

function trie(words = 'car cart cat cat dog Cab') {
  const made = new Autocomplete();
  for (const word of words.split(' ')) made.add(word);
  return made;
}

test('adds up weights', () => {
  const made = trie();
  made.add('cat', 3);
  assert.deepEqual([made.weight('cat'), made.weight('ca'), made.size], [5, 0, 5]);
});
test('completes by weight, then order', () => assert.deepEqual(trie().complete('ca'), ['cat', 'car', 'cart']));
test('keeps to the limit', () => assert.deepEqual(trie().complete('', 2), ['cat', 'Cab']));
test('an unknown prefix', () => assert.deepEqual(trie().complete('x'), []));
test('removal prunes', () => {
  const made = trie('car cart');
  assert.deepEqual([made.remove('cart'), made.remove('ca'), made.nodeCount()], [true, false, 4]);
});
test('removal keeps longer words', () => {
  const made = trie();
  made.remove('car');
  assert.deepEqual(made.complete('car'), ['cart']);
});
test('fuzzy puts the nearest first', () => assert.deepEqual(trie().fuzzy('car', 1), ['car', 'cat', 'cart']));
test('a swap is two edits', () => assert.deepEqual([trie().fuzzy('dgo', 1), trie().fuzzy('dgo', 2)], [[], ['dog']]));
test('matches a pattern', () => assert.deepEqual(trie().match('?a?'), ['cat', 'Cab', 'car']));
test('a character is a code point', () => {
  const made = trie('a😀');
  assert.deepEqual([made.match('a?'), made.fuzzy('a', 1), made.nodeCount()], [['a😀'], ['a😀'], 3]);
});
