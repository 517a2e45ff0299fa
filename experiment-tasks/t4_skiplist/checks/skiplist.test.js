import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Leaderboard, SkipList, SortedSet } from '../index.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
function listOf(values, options) {
  const list = new SkipList(options);
  for (const value of values) list.insert(value);
  return list;
}

function setOf(scores = { a: 1, c: 2, b: 2, d: 5 }) {
  const set = new SortedSet();
  for (const entry of Object.entries(scores)) set.add(...entry);
  return set;
}

const members = (entries) => entries.map(([member]) => member).join('');
const scoresOf = (set) => Object.fromEntries(set.range(0, -1));
const drawing = (...draws) => ({ random: () => draws.shift() ?? assert.fail('One draw too many') });

test('keeps values in order', () => assert.deepEqual([...listOf([10, 9, 30])], [9, 10, 30]));
test('levels follow the draws', () =>
  assert.deepEqual(listOf([2, 1, 3], drawing(0.1, 0.1, 0.5, 0.9, 0.2, 0.7)).levels(), [[1, 2, 3], [2, 3], [2]]));
test('levels stop at the maximum', () =>
  assert.equal(listOf([1], { random: () => 0, maxLevel: 3 }).levels().length, 3));
test('a repeat draws nothing', () => assert.equal(listOf([1], drawing(0.9)).insert(1), false));
test('a delete drops empty levels', () => {
  const list = listOf([1, 2], drawing(0.1, 0.9, 0.9));
  list.delete(1);
  assert.deepEqual(list.levels(), [[2]]);
  list.delete(2);
  assert.deepEqual(list.levels(), []);
});
test('at', () =>
  assert.deepEqual(
    [0, -1, 3, -4].map((index) => listOf([5, 6, 7]).at(index)),
    [5, 7, undefined, undefined],
  ));
test('slice', () => {
  for (const ends of [[], [1], [-2], [1, -1], [3, 1], [-9, 9]])
    assert.deepEqual(listOf([1, 2, 3, 4]).slice(...ends), [1, 2, 3, 4].slice(...ends));
});
test('countWhile', () =>
  assert.equal(
    listOf([1, 2, 3, 4]).countWhile((value) => value < 3),
    2,
  ));
test('searches in logarithmic time', () => {
  let calls = 0;
  const compare = (a, b) => {
    calls++;
    return a - b;
  };
  const list = listOf(Array.from({ length: 5000 }).keys(), { compare, random: () => random(1000) / 1000 });
  calls = 0;
  assert.deepEqual(
    [list.indexOf(4321), list.countWhile((value) => compare(value, 4000) < 0), calls < 200],
    [4321, 4000, true],
  );
});
test('indexes survive random changes', () => {
  const list = new SkipList();
  const model = new Set();
  for (let step = 0; step < 3000; step++) {
    const value = random(300);
    if (random(2)) {
      assert.equal(list.insert(value), !model.has(value));
      model.add(value);
    } else assert.equal(list.delete(value), model.delete(value));
  }
  [...model]
    .sort((a, b) => a - b)
    .forEach((value, index) =>
      assert.deepEqual([list.at(index), list.indexOf(value), list.has(value)], [value, index, true]),
    );
  assert.deepEqual([list.size, list.indexOf(-1)], [model.size, -1]);
});
test('ties go by member', () => assert.equal(members(setOf().range(0, -1)), 'abcd'));
test('add says what it did', () => {
  const set = setOf();
  assert.deepEqual(
    [set.add('e', 0), set.add('a', 9), set.add('a', 9), members(set.range(0, -1))],
    ['added', 'updated', 'unchanged', 'ebcda'],
  );
});
test('add only new or existing', () =>
  assert.deepEqual(
    [setOf().add('a', 9, { only: 'new' }), setOf().add('z', 9, { only: 'existing' })],
    ['unchanged', 'unchanged'],
  ));
test('add when greater or less', () =>
  assert.deepEqual(
    [
      setOf().add('b', 1, { when: 'greater' }),
      setOf().add('b', 1, { when: 'less' }),
      setOf().add('z', 1, { when: 'less' }),
    ],
    ['unchanged', 'updated', 'added'],
  ));
test('refuses NaN and keeps the member', () => {
  const set = setOf({ a: Infinity });
  assert.throws(() => set.increment('a', -Infinity), RangeError);
  assert.equal(set.score('a'), Infinity);
});
test('infinite scores tie too', () =>
  assert.equal(members(setOf({ b: Infinity, a: Infinity, c: -Infinity }).range(0, -1)), 'cab'));
test('increment', () => assert.deepEqual([setOf().increment('d', 2), setOf().increment('z', 2)], [7, 2]));
test('rank', () =>
  assert.deepEqual([setOf().rank('c'), setOf().rank('c', { reverse: true }), setOf().rank('z')], [2, 1, undefined]));
test('remove', () => {
  const set = setOf();
  assert.deepEqual([set.remove('b'), set.remove('b'), set.size, set.rank('c')], [true, false, 3, 1]);
});
test('range clamps its ends', () =>
  assert.deepEqual([setOf().range(-9, 1), setOf().range(2, 99), setOf().range(0, -9)].map(members), ['ab', 'cd', '']));
test('a reversed range', () => assert.equal(members(setOf().range(0, 2, { reverse: true })), 'dcb'));
test('score bounds', () =>
  assert.deepEqual(
    [setOf().rangeByScore(2, '5'), setOf().rangeByScore('(1', '(5'), setOf().rangeByScore('-inf', '(2')].map(members),
    ['bcd', 'bc', 'a'],
  ));
test('paging in reverse', () =>
  assert.equal(members(setOf().rangeByScore(0, '+inf', { reverse: true, offset: 1, limit: 2 })), 'cb'));
test('refuses a bad bound', () => {
  for (const bad of ['five', '(', '']) assert.throws(() => setOf().countByScore(bad, 9), RangeError);
});
test('counts and removes by score', () => {
  const set = setOf();
  assert.deepEqual([set.countByScore(5, 1), set.removeByScore(2, 2), set.countByScore(0, 9)], [0, 2, 2]);
});
test('pops', () => {
  const set = setOf();
  assert.deepEqual([set.popMin(0), set.popMax(2), set.popMin(9), set.popMax()].map(members), ['', 'dc', 'ab', '']);
});
test('a weighted union', () =>
  assert.deepEqual(scoresOf(SortedSet.union([setOf({ a: 1, b: 2 }), setOf({ b: 3, c: 1 })], { weights: [1, 10] })), {
    a: 1,
    b: 32,
    c: 10,
  }));
test('an intersection', () =>
  assert.deepEqual(scoresOf(SortedSet.intersection([setOf(), setOf({ b: 7, d: 0, z: 1 })], { aggregate: 'max' })), {
    b: 7,
    d: 5,
  }));
test('a sum of opposite infinities is 0', () =>
  assert.equal(SortedSet.union([setOf({ a: Infinity }), setOf({ a: -Infinity })]).score('a'), 0));
test('refuses bad options', () => {
  for (const options of [{ weights: [1, 2] }, { aggregate: 'mean' }])
    assert.throws(() => SortedSet.union([setOf()], options), RangeError);
});
test('a difference', () =>
  assert.deepEqual(scoresOf(SortedSet.difference(setOf(), setOf({ a: 0 }), setOf({ c: 0 }))), { b: 2, d: 5 }));

function played() {
  const clock = { time: 0 };
  const board = new Leaderboard({ windowMs: 100, now: () => clock.time });
  for (const entry of Object.entries({ a: 9, c: 5, b: 5, d: -1 })) board.record(...entry);
  return { board, clock };
}

const places = (rows) => rows.map(({ player, place }) => `${place}${player}`).join(' ');

test('ties share a place, and stay together at the top', () =>
  assert.deepEqual(
    [9, 2, 0].map((count) => places(played().board.top(count))),
    ['1a 2b 2c 4d', '1a 2b 2c', ''],
  ));
test('points run out', () => {
  const { board, clock } = played();
  clock.time = 50;
  board.record('a', 0);
  clock.time = 100;
  assert.deepEqual([board.size, board.row('a'), board.row('b')], [1, { player: 'a', points: 0, place: 1 }, undefined]);
  assert.throws(() => board.record('a', 0.5), RangeError);
});
test('the rows around a player', () =>
  assert.deepEqual(
    ['a', 'c', 'z'].map((player) => places(played().board.around(player, 1))),
    ['1a 2b', '2b 2c 4d', ''],
  ));
test('a cursor outlives its player', () => {
  const { board } = played();
  const { cursor } = board.page(2);
  board.record('b', 50);
  const next = board.page(2, cursor);
  assert.deepEqual([places(next.rows), next.cursor], ['3c 4d', undefined]);
});
test('percentiles', () =>
  assert.deepEqual(
    [0.25, 0.3, 1].map((share) => played().board.percentile(share)),
    [-1, 5, 9],
  ));
