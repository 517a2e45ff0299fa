import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { runPipeline } from '../pipeline.js';
import { mapPool } from '../pool.js';
import { retry } from '../retry.js';

const slow = (ms) => sleep(ms, ms);

test('retries a rejection', async () => {
  let calls = 0;
  assert.equal(await retry(async () => (++calls < 3 ? assert.fail() : 'ok'), 3), 'ok');
});
test('gives the last error after exactly the attempts', () => {
  let calls = 0;
  return assert.rejects(
    retry(async () => {
      throw new Error(`try ${++calls}`);
    }, 2),
    /try 2/,
  );
});
test('the pool keeps order', async () => assert.deepEqual(await mapPool([20, 1, 5], 3, slow), [20, 1, 5]));
test('the pool keeps to its limit', async () => {
  let active = 0;
  let peak = 0;
  await mapPool([1, 1, 1, 1, 1], 2, async () => {
    peak = Math.max(peak, ++active);
    await sleep(1);
    active--;
  });
  assert.equal(peak, 2);
});
test('a slow item holds up no other', async () => {
  const gate = Promise.withResolvers();
  assert.deepEqual(
    await mapPool([0, 1, 2], 2, async (n) => {
      if (n === 0) await gate.promise;
      if (n === 2) gate.resolve();
      return n;
    }),
    [0, 1, 2],
  );
});
test('leaves the items', async () => {
  const items = [1, 2];
  await runPipeline(items, [slow]);
  assert.deepEqual(items, [1, 2]);
});
test('keeps falsy values', async () =>
  assert.deepEqual((await runPipeline([1, 2], [(n) => n - 1, (n) => n > 0])).values, [false, true]));
test('drops undefined', async () =>
  assert.deepEqual((await runPipeline([1, 2], [(n) => (n > 1 ? n : undefined), String])).values, ['2']));
test('lists failures in order, with the original item', async () => {
  const { failures } = await runPipeline([20, 1], [slow, String, () => Promise.reject(new Error('no'))]);
  assert.deepEqual(
    failures.map(({ item, error }) => [item, error.message]),
    [
      [20, 'no'],
      [1, 'no'],
    ],
  );
});
