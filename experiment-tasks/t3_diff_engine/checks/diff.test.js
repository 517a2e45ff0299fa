import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyPatch, diffLines, invertPatch, unified } from '../diff.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const lines = (letters) => letters.split('');
const script = (a, b) =>
  diffLines(lines(a), lines(b))
    .map(({ op, line }) => op + line)
    .join('');
const anyText = () => Array.from({ length: random(14) }, () => ['a', 'b', '', '@@ -1,1 +1,1 @@', '-x'][random(5)]);

test('equal texts', () => assert.deepEqual([script('ab', 'ab'), unified(['a'], ['a'])], [' a b', '']));
test('removals come first', () => assert.equal(script('axyd', 'apqd'), ' a-x-y+p+q d'));
test('the script is shortest', () => assert.equal(script('abcabba', 'cbabac').match(/[+-]/g).length, 5));
test('from and to nothing', () => assert.deepEqual([script('', 'a'), script('a', '')], ['+a', '-a']));
test('a hunk with context', () =>
  assert.equal(unified(lines('abcde'), lines('abXde'), 1), '@@ -2,3 +2,3 @@\n b\n-c\n+X\n d\n'));
test('an empty side names the line before', () =>
  assert.equal(unified(lines('ab'), lines('aXb'), 0), '@@ -1,0 +2,1 @@\n+X\n'));
test('a new file', () => assert.equal(unified([], ['a']), '@@ -0,0 +1,1 @@\n+a\n'));
test('near changes share a hunk', () =>
  assert.equal(unified(lines('abcd'), lines('XbcY'), 1).match(/^@@/gm).length, 1));
test('far changes do not', () => assert.equal(unified(lines('abcde'), lines('XbcdY'), 1).match(/^@@/gm).length, 2));
test('a mismatch names its hunk', () =>
  assert.throws(() => applyPatch(lines('abcdZ'), unified(lines('abcde'), lines('XbcdY'), 1)), /hunk 2/));
test('patches apply and undo', () => {
  for (let round = 0; round < 200; round++) {
    const [before, after] = [Object.freeze(anyText()), anyText()];
    const patch = unified(before, after, random(3));
    assert.deepEqual(applyPatch(before, patch), after);
    assert.deepEqual(applyPatch(after, invertPatch(patch)), [...before]);
  }
});
test('long texts', () => {
  const before = Array.from({ length: 1500 }, (_, index) => `line ${index}`);
  assert.equal(diffLines(before, before.with(700, 'new')).length, 1501);
});
