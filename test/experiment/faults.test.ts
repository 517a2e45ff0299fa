import { describe, expect, test } from 'vitest';
import { Halt } from '../../electron/lab/experiment/run.ts';
import type { Fault, ScriptedModel } from '../../electron/lab/mock/script.ts';
import { bash, call } from '../../electron/lab/mock/steps.ts';
import { AGENT_NAMES } from '../../shared/experiment.ts';
import { setUp } from './lab.ts';

const AT_ONCE = { 'retry-after': '0', 'retry-after-ms': '1' };

/** Lets the first run finish, and spoils every call after it, until mended. */
function failingLater(fault: Fault, soundCalls = 0) {
  const state = { isBroken: true, firstSession: undefined as unknown, laterCalls: 0 };
  const play =
    (solver: ScriptedModel): ScriptedModel =>
    (request) => {
      const session = request.headers['x-claude-code-session-id'];
      state.firstSession ??= session;
      return state.isBroken && session !== state.firstSession && ++state.laterCalls > soundCalls
        ? { text: 'Half a reply', fault }
        : solver(request);
    };
  return { state, play };
}

describe.each(AGENT_NAMES)('with the %s agent', (agent) => {
  const command = (text: string) => (agent === 'loop' ? call('run_command', { command: text }) : bash(text));

  test('a 429, an overload and a cut stream are ridden out', async () => {
    const { mock, runner } = await setUp({ agent });
    mock.inject(
      { kind: 'status', status: 429, headers: AT_ONCE },
      { kind: 'status', status: 529, headers: AT_ONCE },
      { kind: 'reset' },
    );
    const { halt, runs } = await runner();
    expect(
      mock
        .calls()
        .slice(0, 2)
        .map(({ status }) => status),
    ).toEqual([429, 529]);
    expect([halt, runs]).toMatchObject([undefined, [{ passed: true, ending: 'finished' }]]);
  });

  test('an overload that lasts stops the experiment, which then resumes', async () => {
    const { state, play } = failingLater({
      kind: 'status',
      status: 529,
      headers: { ...AT_ONCE, ...(agent === 'claude' && { 'x-should-retry': 'false' }) },
    });
    const { mock, runner } = await setUp({ agent, arms: ['full', 'auto'], play });
    const stopped = await runner();
    expect(stopped.halt?.message).toMatch(/could not go on.*529/);
    expect(stopped.runs).toMatchObject([{ arm: 'full', passed: true }]);

    state.isBroken = false;
    const before = mock.calls().length;
    const { halt, runs } = await runner();
    expect([halt, runs]).toMatchObject([undefined, [stopped.runs[0], { arm: 'auto', passed: true }]]);
    expect(mock.calls().length - before).toBe(runs[1].calls);
  });

  test('a command that hangs is stopped, and the agent goes on', async () => {
    const first = [command('node -e "setInterval(() => {}, 1000)"')];
    const { mock, runner } = await setUp({
      agent,
      commandSeconds: 1,
      play: (solver) => (request) => first.shift() ?? solver(request),
    });
    expect((await runner()).runs).toMatchObject([{ passed: true }]);
    expect(mock.calls()[1].raw.toString()).toMatch(/Stopped after 1 s|timed out/);
  });

  test('an agent that never stops is ended, and its failure is counted', async () => {
    const { mock, runner } = await setUp({ agent, maxCalls: 4, play: () => () => command('true') });
    const { halt, runs, totals } = await runner();
    expect([halt, runs]).toMatchObject([undefined, [{ passed: false, ending: 'call-limit', calls: 4, toolCalls: 4 }]]);
    expect(mock.calls()).toHaveLength(4);
    expect(totals.at(-1)).toMatchObject({
      runs: 1,
      passed: 0,
      measures: { costUsd: expect.closeTo(mock.costUsd(), 6) },
    });
  });

  test('the cap is never passed, also over several sittings', async () => {
    // A run costs about a cent, and Claude Code allows longer replies, so more is set aside for its calls.
    const [thinking, maxUsd] = [3000, agent === 'loop' ? 0.036 : 0.097];
    const play =
      (solver: ScriptedModel): ScriptedModel =>
      async (request) => ({ ...(await solver(request)), thinking });
    const { mock, runner } = await setUp({ agent, arms: ['full', 'constant', 'auto'], play });
    const first = await runner({ maxUsd });
    expect(first.halt?.message).toContain('Stopped before the cap');
    expect(first.runs.length).toBeGreaterThan(0);

    const second = await runner({ maxUsd });
    expect(second.halt?.message).toContain('Stopped before the cap');
    expect(second.runs).toEqual(first.runs);
    expect(second.spentUsd).toBeCloseTo(mock.costUsd(), 6);
    expect(mock.costUsd()).toBeLessThan(maxUsd);
  });

  test('an interruption ends a call that has stalled', async () => {
    const { state, play } = failingLater({ kind: 'stall' });
    const { mock, runner } = await setUp({ agent, arms: ['full', 'auto'], play });
    const stopping = new AbortController();
    const ended = runner({ signal: stopping.signal });
    await expect.poll(() => state.laterCalls, { timeout: 100_000 }).toBe(1);
    stopping.abort(new Halt('Interrupted.'));
    expect(await ended).toMatchObject({ halt: { message: 'Interrupted.' }, runs: [{ arm: 'full' }] });
    await expect.poll(() => mock.calls().at(-1)?.aborted).toBe(true);
  });
});

test('streams that keep breaking stop the experiment, and count against no arm', async () => {
  const { runner } = await setUp({ arms: ['full', 'auto'], play: failingLater({ kind: 'half-event' }).play });
  const { halt, runs } = await runner();
  expect(halt?.message).toContain('could not go on');
  expect(runs).toMatchObject([{ arm: 'full' }]);
});

test('a request that the API refuses midway fails its run, but an empty account does not', async () => {
  const refusing = (message: string) =>
    setUp({ arms: ['full', 'auto'], play: failingLater({ kind: 'status', status: 400, message }, 1).play });
  const refused = await (await refusing('prompt is too long')).runner();
  expect(refused.halt).toBeUndefined();
  expect(refused.runs[1]).toMatchObject({
    passed: false,
    ending: 'refused',
    notes: [expect.stringContaining('too long')],
  });

  const broke = await (await refusing('Your credit balance is too low')).runner();
  expect(broke.halt?.message).toContain('credit balance');
  expect(broke.runs).toHaveLength(1);
});

test('a write that the length limit cut short is not saved', async () => {
  const cut = [
    { ...call('write_file', { path: 'answer.mjs', content: 'export default 42;' }), stopReason: 'max_tokens' },
  ];
  const { mock, runner } = await setUp({ play: () => () => cut.shift() ?? { thinking: 10 } });
  expect((await runner()).runs).toMatchObject([{ passed: false, ending: 'finished' }]);
  expect(mock.calls()[1].raw.toString()).toContain('nothing in it was run');
});
