import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { CircuitBreaker, forecast, nextRun, Scheduler } from '../index.js';

const never = () => new Promise(() => {});
const broken = () => {
  throw new Error('broken');
};

/** Adds the jobs, runs the clock for `ms`, and gives what happened. */
async function play(jobs, ms = 0, concurrency = 1) {
  const pending = new Set();
  const starts = [];
  let now = 0;
  const clock = {
    now: () => now,
    setTimeout(fire, delay) {
      const timer = { fire, due: now + delay };
      pending.add(timer);
      return timer;
    },
    clearTimeout: (timer) => pending.delete(timer),
  };
  const scheduler = new Scheduler({ clock, concurrency });
  const logged = ({ run, ...job }) => ({
    ...job,
    run(context) {
      starts.push(`${job.id}${now || ''}`);
      return run?.(context);
    },
  });
  async function advance(by) {
    const end = now + by;
    for (;;) {
      await turn();
      const [next] = [...pending].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      now = next.due;
      pending.delete(next);
      next.fire();
    }
    now = end;
  }
  for (const job of jobs) scheduler.add(logged(job));
  await advance(ms);
  return {
    scheduler,
    pending,
    advance,
    logged,
    order: () => starts.join(' '),
    state: (id) => scheduler.status(id).state,
  };
}

const TIMES = [
  ['* * * * *', '2027-01-01T10:00', '2027-01-01T10:01'],
  ['*/20 9-17/4 * * *', '2027-01-01T13:45', '2027-01-01T17:00'],
  ['30,5 0 1 Jan,jul *', '2027-01-01T00:30', '2027-07-01T00:05'],
  ['0 0 * * 7', '2027-01-01T00:00', '2027-01-03T00:00'],
  ['0 0 13 * MON-tue', '2027-01-12T00:00', '2027-01-13T00:00'],
  ['0 0 29 2 *', '2096-03-01T00:00', '2104-02-29T00:00'],
];
for (const [expression, after, next] of TIMES)
  test(`cron ${expression}`, () => assert.equal(nextRun(expression, Date.parse(`${after}Z`)), Date.parse(`${next}Z`)));

test('refuses a malformed expression', () => {
  for (const bad of ['* * * *', '60 * * * *', '*/0 * * * *', '5-1 * * * *', '* * 0 * *', '* * * * xyz', '1,,2 * * * *'])
    assert.throws(() => nextRun(bad, 0), SyntaxError, bad);
});
test('refuses a date that never comes', () => assert.throws(() => nextRun('0 0 30 2 *', 0), RangeError));
test('starts by priority, then in order', async () =>
  assert.equal((await play([{ id: 'a' }, { id: 'b', priority: 2 }, { id: 'c' }])).order(), 'b a c'));
test('keeps to the concurrency', async () =>
  assert.equal((await play([{ id: 'a', run: never }, { id: 'b', run: never }, { id: 'c' }], 0, 2)).order(), 'a b'));
test('refuses bad ids', async () => {
  const { scheduler } = await play([{ id: 'a' }]);
  for (const job of [{ id: 'a' }, { id: 'b', after: ['z'] }])
    assert.throws(() => scheduler.add({ ...job, run: never }), RangeError);
});
test('passes results on', async () => {
  const { scheduler } = await play([
    { id: 'a', run: async () => 2 },
    { id: 'b', after: ['a'], priority: 9, run: ({ inputs }) => inputs.a * 3 },
  ]);
  assert.equal(scheduler.status('b').result, 6);
});
test('a delay holds no slot', async () =>
  assert.equal((await play([{ id: 'a', delay: 50 }, { id: 'b' }], 99)).order(), 'b a50'));
test('a lock holds up only its own jobs', async () =>
  assert.equal(
    (await play([{ id: 'a', lock: 'x', run: never }, { id: 'b', lock: 'x' }, { id: 'c' }], 0, 2)).order(),
    'a c',
  ));
test('backs off by doubling', async () =>
  assert.equal(
    (await play([{ id: 'a', retries: 3, backoff: 10, run: broken }, { id: 'b' }], 999)).order(),
    'a b a10 a30 a70',
  ));
test('a retry can succeed', async () => {
  const { state, attempts } = (
    await play([{ id: 'a', retries: 5, run: ({ attempt }) => attempt > 1 || broken() }], 999)
  ).scheduler.status('a');
  assert.deepEqual([state, attempts], ['succeeded', 2]);
});
test('keeps the error', async () =>
  assert.equal((await play([{ id: 'a', run: broken }])).scheduler.status('a').error.message, 'broken'));
test('a failure skips all that depend on it', async () =>
  assert.equal(
    (
      await play([
        { id: 'a', run: broken },
        { id: 'b', after: ['a'] },
        { id: 'c', after: ['b'] },
      ])
    ).state('c'),
    'skipped',
  ));
test('a later dependant is skipped too', async () => {
  const { scheduler, state } = await play([{ id: 'a', run: broken }]);
  scheduler.add({ id: 'b', after: ['a'], run: never });
  await turn();
  assert.equal(state('b'), 'skipped');
});
test('a timeout aborts and frees the slot', async () => {
  let seen;
  const run = ({ signal }) => {
    seen = signal;
    return never();
  };
  const { scheduler, order } = await play([{ id: 'a', timeout: 20, run }, { id: 'b' }], 99);
  assert.deepEqual([order(), seen.aborted, scheduler.status('a').error.name], ['a b20', true, 'TimeoutError']);
});
test('a late result is ignored', async () => {
  const late = Promise.withResolvers();
  const { state } = await play(
    [{ id: 'a', timeout: 50, retries: 1, backoff: 1, run: ({ attempt }) => (attempt === 1 ? late.promise : never()) }],
    60,
  );
  late.resolve();
  await turn();
  assert.equal(state('a'), 'running');
});
test('cancels a running job', async () => {
  const { scheduler, state, order } = await play([{ id: 'a', run: never }, { id: 'b' }, { id: 'c', after: ['a'] }]);
  assert.deepEqual([scheduler.cancel('a'), scheduler.cancel('a')], [true, false]);
  await turn();
  assert.deepEqual([state('a'), state('c'), order()], ['cancelled', 'skipped', 'a b']);
});
test('leaves no timer behind', async () => {
  const { scheduler, pending } = await play([
    { id: 'a', timeout: 500 },
    { id: 'b', delay: 500 },
    { id: 'c', after: ['b'], delay: 500 },
  ]);
  scheduler.cancel('b');
  await scheduler.idle();
  assert.equal(pending.size, 0);
});
test('pauses and resumes', async () => {
  const { scheduler, advance, order } = await play([{ id: 'a', delay: 5 }]);
  scheduler.pause();
  await advance(9);
  scheduler.resume();
  await turn();
  assert.equal(order(), 'a9');
});
test('idle waits for a retry', async () => {
  const { scheduler, advance } = await play([{ id: 'a', retries: 1, run: broken }]);
  const idle = scheduler.idle();
  assert.equal(await Promise.race([idle, turn('busy')]), 'busy');
  await advance(100);
  await idle;
});
test('reports each change, past a listener that throws', async () => {
  const { scheduler, advance } = await play([{ id: 'a', delay: 1, retries: 1, run: broken }]);
  const states = [];
  scheduler.on(broken);
  scheduler.on(({ state }) => states.push(state));
  await advance(999);
  assert.deepEqual(states, ['running', 'waiting', 'running', 'failed']);
});
test('unsubscribes', async () => {
  const { scheduler, advance } = await play([{ id: 'a', delay: 1 }]);
  const events = [];
  scheduler.on((event) => events.push(event))();
  await advance(9);
  assert.deepEqual(events, []);
});
test('repeats until stopped', async () => {
  const { scheduler, advance, logged, order, state } = await play([]);
  const stop = scheduler.every('*/2 * * * *', logged({ id: 'r' }));
  await advance(250_000);
  stop();
  await advance(999_000);
  assert.deepEqual([order(), state('r@2')], ['r120000 r240000', 'succeeded']);
});
test('a repeat never overlaps itself', async () => {
  const { scheduler, advance, logged, order, state } = await play([], 0, 2);
  scheduler.every('* * * * *', logged({ id: 'r', run: never, timeout: 90_000 }));
  await advance(200_000);
  assert.deepEqual([order(), state('r@2')], ['r60000 r180000', 'running']);
});
test('adds a list in any order', async () => {
  const { scheduler, logged, order } = await play([{ id: 'old' }]);
  scheduler.addAll([{ id: 'a', after: ['c', 'old'] }, { id: 'b' }, { id: 'c' }].map(logged));
  await scheduler.idle();
  assert.equal(order(), 'old c a b');
});
test('a list with a cycle adds nothing', async () => {
  const { scheduler, logged, order } = await play([]);
  const jobs = [{ id: 'a' }, { id: 'b', after: ['c'] }, { id: 'c', after: ['b'] }].map(logged);
  assert.throws(() => scheduler.addAll(jobs), RangeError);
  await turn();
  assert.equal(order(), '');
});

const WORK = [
  { id: 'a', duration: 2, lock: 'x' },
  { id: 'b', duration: 3, lock: 'x' },
  { id: 'c', duration: 2 },
  { id: 'd', duration: 4, after: ['a', 'c'], priority: 1 },
];

test('forecasts the starts', () => {
  const { starts, end } = forecast(WORK, 2);
  assert.deepEqual([{ ...starts }, end, forecast(WORK, 1).end], [{ a: 0, b: 2, c: 0, d: 2 }, 6, 11]);
});
test('forecasts the slack', () => assert.deepEqual({ ...forecast(WORK, 1).slack }, { a: 0, b: 3, c: 0, d: 0 }));

function guarded() {
  const clock = { time: 0, now: () => clock.time };
  const breaker = new CircuitBreaker({ clock, threshold: 2, coolOff: 10 });
  const fail = () => assert.rejects(breaker.call(broken), /broken/);
  return { clock, breaker, fail };
}

test('a breaker opens on failures in a row', async () => {
  const { breaker, fail } = guarded();
  await fail();
  await breaker.call(turn);
  await fail();
  assert.equal(breaker.state, 'closed');
  await fail();
  await assert.rejects(breaker.call(never), { name: 'OpenError' });
});
test('a breaker lets one call try, and doubles its wait', async () => {
  const { clock, breaker, fail } = guarded();
  await fail();
  await fail();
  clock.time = 10;
  await fail();
  clock.time = 29;
  assert.equal(breaker.state, 'open');
  clock.time = 30;
  const trial = breaker.call(() => turn('fine'));
  await assert.rejects(breaker.call(never), { name: 'OpenError' });
  assert.deepEqual([await trial, breaker.state], ['fine', 'closed']);
});
test('an old success does not close a breaker', async () => {
  const { breaker, fail } = guarded();
  const late = Promise.withResolvers();
  const old = breaker.call(() => late.promise);
  await fail();
  await fail();
  late.resolve();
  await old;
  assert.equal(breaker.state, 'open');
});
