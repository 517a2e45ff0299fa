import assert from 'node:assert/strict';
import { test } from 'node:test';
import { median, movingAverage, variance } from './stats.js';

test('median', () => assert.equal(median([10, 9, 100]), 10));
test('variance', () => assert.equal(variance([1, 3]), 2));
test('moving average', () => assert.deepEqual(movingAverage([1, 3, 5], 2), [2, 4]));
