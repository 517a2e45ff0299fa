import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RateLimiter } from '../limiter.js';

function emptied() {
  let time = 0;
  const timers = new Set();
  const clock = {
    now: () => time,
    setTimeout(callback, ms) {
      const timer = { callback, at: time + ms };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => timers.delete(timer),
  };
  const limiter = new RateLimiter({ capacity: 4, perSecond: 8, clock });
  assert.ok(limiter.tryAcquire(4));
  const served = [];
  const ask = (name, ...rest) =>
    limiter.acquire(...rest).then(
      () => served.push(name),
      (reason) => served.push(reason),
    );
  async function advance(ms) {
    await new Promise(setImmediate);
    time += ms;
    for (const timer of Array.from(timers)) if (timer.at <= time && timers.delete(timer)) timer.callback();
    await new Promise(setImmediate);
  }
  return { limiter, timers, served, ask, advance };
}

test('an empty bucket refuses', () => assert.equal(emptied().limiter.tryAcquire(), false));
test('refills only to the capacity', async () => {
  const { limiter, advance } = emptied();
  await advance(9000);
  assert.deepEqual([limiter.tryAcquire(4), limiter.tryAcquire()], [true, false]);
});
test('waits just long enough', async () => {
  const { ask, advance, served } = emptied();
  ask('a');
  await advance(100);
  assert.deepEqual(served, []);
  await advance(26);
  assert.deepEqual(served, ['a']);
});
test('serves in order', async () => {
  const { ask, advance, served } = emptied();
  ask('big', 3);
  ask('small');
  await advance(250);
  assert.deepEqual(served, []);
  await advance(250);
  assert.deepEqual(served, ['big', 'small']);
});
test('tryAcquire jumps no queue', async () => {
  const { limiter, ask, advance } = emptied();
  ask('big', 4);
  await advance(250);
  assert.deepEqual([limiter.tryAcquire(), limiter.waiting], [false, 1]);
});
test('refuses more than the capacity', () => assert.rejects(emptied().limiter.acquire(5), RangeError));
test('an abort lets the next move up', async () => {
  const { ask, advance, served, timers } = emptied();
  const abort = new AbortController();
  ask('big', 4, abort.signal);
  ask('small');
  await advance(250);
  abort.abort('gone');
  await advance(0);
  assert.deepEqual([new Set(served), timers.size], [new Set(['gone', 'small']), 0]);
});
test('a signal aborted beforehand takes nothing', async () => {
  const { limiter, ask, advance, served } = emptied();
  await advance(500);
  await ask('a', 1, AbortSignal.abort('gone'));
  assert.deepEqual([served, limiter.tryAcquire(4)], [['gone'], true]);
});
