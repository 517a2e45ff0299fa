import { describe, expect, test } from 'vitest';
import { HYPOTHESIS_RULE } from '../../electron/lab/experiment/agents/agent.ts';
import { AGENT_NAMES, ARM_NAMES, type Run } from '../../shared/experiment.ts';
import { API_KEY, longTask, setUp } from './lab.ts';

/** Tokens that the context gains in the second half of a run. */
function lateGrowth({ steps }: Run) {
  const sizes = steps.map(({ contextTokens }) => contextTokens);
  return Math.max(...sizes) - Math.max(...sizes.slice(0, sizes.length / 2));
}

describe.each(AGENT_NAMES)('with the %s agent', (agent) => {
  test('every arm solves a long task, and only the baseline keeps growing', async () => {
    const budgets = [{ tokens: 5000, adaptive: true }];
    const { mock, runner } = await setUp({
      agent,
      files: longTask(20),
      arms: [...ARM_NAMES],
      budgets,
      hypothesis: true,
    });
    const { halt, runs, spentUsd } = await runner();
    const [full, constant] = runs;

    expect(halt).toBeUndefined();
    expect(mock.refusals()).toEqual([]);
    expect(runs).toMatchObject(ARM_NAMES.map(() => ({ passed: true, ending: 'finished', notes: [] })));
    expect(lateGrowth(full)).toBeGreaterThan(8000);
    expect(lateGrowth(constant)).toBeLessThan(lateGrowth(full) / 8);
    expect(spentUsd).toBeCloseTo(mock.costUsd(), 6);
    expect(runs.reduce((sum, run) => sum + run.calls, 0)).toBe(mock.calls().length);
    expect(full.steps[0]).toMatchObject({ said: 'Step 1: doing it.', actions: [expect.stringContaining('find .')] });

    // The arms are asked alike, with the real key, and none finds another's prompt in the cache.
    const firstCalls = [
      ...Map.groupBy(mock.calls(), ({ headers }) => headers['x-claude-code-session-id']).values(),
    ].map(([first]) => first);
    expect(firstCalls.map(({ usage }) => usage?.cacheRead)).toEqual([0, 0, 0]);
    for (const { raw, headers } of mock.calls()) {
      expect(raw.toString()).toContain(JSON.stringify(HYPOTHESIS_RULE).slice(1, -1));
      expect([headers['x-api-key'], headers.authorization]).toEqual([API_KEY, undefined]);
    }
  });

  test('a tiny fixed world thrashes, and one that adapts does not', async () => {
    const budgets = [false, true].map((adaptive) => ({ tokens: 200, adaptive }));
    const { runner } = await setUp({ agent, files: longTask(10), arms: ['full', 'constant'], budgets });
    const { runs } = await runner();
    const [full, fixed, adaptive] = runs;

    expect(runs.map(({ passed }) => passed)).toEqual([true, true, true]);
    expect(fixed.toolCalls).toBeGreaterThan(2 * full.toolCalls);
    expect(fixed.refetches).toBeGreaterThanOrEqual(8);
    for (const step of fixed.steps.filter(({ refetch }) => refetch)) expect(step.actions[0]).toMatch(/^read/i);
    expect(adaptive.refetches).toBeLessThanOrEqual(2);
    expect(adaptive.calls).toBeLessThanOrEqual(full.calls + 2);
  });
});

test('the constant arm shows a file as it is on disk', async () => {
  const moves = [
    { name: 'read_file', input: { path: 'answer.mjs' } },
    {
      name: 'run_command',
      input: { command: "node -e \"fs.writeFileSync('answer' + '.mjs', 'export default ' + 6 * 7)\"" },
    },
    ...['true', 'pwd'].map((command) => ({ name: 'run_command', input: { command } })),
  ];
  const { mock, runner } = await setUp({
    arms: ['constant'],
    play: () => () => ({ text: 'Next.', calls: moves.splice(0, 1) }),
  });
  await runner();
  expect(mock.calls().at(-1)?.raw.toString()).toContain('export default 42');
});
