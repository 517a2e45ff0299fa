import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mean, median, movingAverage, variance } from '../stats.js';

test('mean refuses an empty list', () => assert.throws(() => mean([]), RangeError));
test('median sorts by number', () => assert.equal(median([20, 3, 100]), 20));
test('median of an even count', () => assert.equal(median([4, 1, 2, 9]), 3));
test('median leaves its argument', () => {
  const values = [3, 1, 2];
  median(values);
  assert.deepEqual(values, [3, 1, 2]);
});
test('sample variance', () => assert.equal(variance([2, 4, 6]), 4));
test('variance of one value', () => assert.equal(variance([7]), 0));
test('moving average has the last run', () => assert.deepEqual(movingAverage([2, 4, 6, 8], 3), [4, 6]));
test('moving average of too few values', () => assert.deepEqual(movingAverage([1], 3), []));
