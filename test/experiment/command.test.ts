import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { scriptedModel } from '../../electron/lab/experiment/scripted/model.ts';
import { reportSchema } from '../../shared/experiment.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, plateau, spawnCli, startTestService } from '../support/service.ts';
import { API_KEY, SANDBOX_FLAGS, TINY_TASK, taskFrom, tasksFolder } from './lab.ts';

afterEach(cleanUp);

test('a mock run needs no key, says what it is, and can be reported again', async () => {
  const base = ['experiment', '--data-dir', throwawayFolder()];
  const ran = await plateau([...base, '--mock', '--task', 'lru_cache', '--parallel', '2', ...SANDBOX_FLAGS]);
  expect(ran.code, ran.stderr).toBe(0);
  expect(ran.stdout.trim()).toMatch(/^Mock run: .*say nothing about a live model/);
  expect(ran.stdout).toMatch(/t2_lru_cache +constant +1\/1 .*3 tools, 7.14K, 1.40×/);
  expect(ran.stderr).toContain('[3/3]');

  const report = reportSchema.parse(JSON.parse((await plateau([...base, '--report', '--json'])).stdout));
  expect(report).toMatchObject({ warning: expect.stringContaining('Mock run'), design: { source: 'mock' } });
  expect(report.runs.map(({ arm, passed }) => [arm, passed])).toEqual([
    ['full', true],
    ['constant', true],
    ['auto', true],
  ]);
});

test('with no key it says so, stores nothing and sends nothing', async () => {
  const [mock, dataDir] = [await mockApi(), throwawayFolder()];
  const { code, stderr } = await plateau(
    ['experiment', '--data-dir', dataDir, '--upstream', mock.url, '--tier', 'T2'],
    { env: { ANTHROPIC_AUTH_TOKEN: 'not-a-key' } },
  );
  expect([code, readdirSync(dataDir), mock.received]).toEqual([1, [], []]);
  expect(stderr).toContain('needs an API key in ANTHROPIC_API_KEY');
});

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
] as const)('after %s the same command resumes, with no finished run lost', async (signal, exitCode) => {
  const solver = scriptedModel([await taskFrom(TINY_TASK)]);
  const sessions = new Set();
  const mock = await mockApi({
    model(request) {
      sessions.add(request.headers['x-claude-code-session-id']);
      return sessions.size === 2 ? { text: 'Wait.', fault: { kind: 'stall' } } : solver(request);
    },
  });
  const [dataDir, temporary] = [throwawayFolder(), throwawayFolder()];
  const own = ['--tasks-dir', tasksFolder({ mine: TINY_TASK }), '--upstream', mock.url, '--data-dir', dataDir];
  const args = ['experiment', ...own, '--arms', 'full,auto', '--json', ...SANDBOX_FLAGS];
  const env = { ANTHROPIC_API_KEY: API_KEY, TMPDIR: temporary };

  const first = spawnCli(args, { env });
  await expect.poll(() => sessions.size, { timeout: 100_000 }).toBe(2);
  expect(first.output.stderr).toMatch(/Expect to spend about \$.*stops before \$10\.00/);
  const rival = await plateau(args, { env });
  expect([rival.code, rival.stderr]).toEqual([1, expect.stringContaining('running in another process')]);
  expect((await first.kill(signal)).code).toBe(exitCode);
  if (signal === 'SIGINT') expect(readdirSync(temporary)).toEqual([]);

  const second = await plateau(args, { env });
  const report = JSON.parse(second.stdout);
  expect([second.code, sessions.size]).toEqual([0, 3]);
  expect(report.runs).toMatchObject([{ passed: true }, { passed: true }]);
  expect(report.warning).toContain("Not run against Anthropic's API");
  for (const entry of readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((found) =>
    found.isFile(),
  )) {
    expect(readFileSync(join(entry.parentPath, entry.name), 'utf8')).not.toContain(API_KEY);
  }
});

test("a dry run plans a sweep, and sees through Plateau's own base URL", async () => {
  const mock = await mockApi();
  const { dataDir, proxyUrl } = await startTestService({ upstream: mock.url });
  const args = [
    'experiment',
    '--dry-run',
    '--json',
    '--data-dir',
    dataDir,
    '--tier',
    't2',
    '--arms',
    'full,constant',
    '--world-budget',
    '500,2k+,adaptive',
    '--repeats',
    '2',
  ];
  const { design, plannedRuns, estimateUsd } = JSON.parse(
    (await plateau(args, { env: { ANTHROPIC_BASE_URL: proxyUrl } })).stdout,
  );
  expect(design.arms.map(({ id }: { id: string }) => id)).toEqual([
    'full',
    'constant@500',
    'constant@2000+',
    'constant',
  ]);
  expect([plannedRuns, design.source, mock.received]).toEqual([24, 'anthropic', []]);
  expect(estimateUsd.likely).toBeGreaterThan(0);
});

test.each([
  [['--task', 'nothing'], 'There is no task "nothing". Choose from: t2_'],
  [['--tier', 'T9'], 'Choose from: T2, T3, T4, T5'],
  [['--arms', 'full,'], 'The arms are'],
  [['--max-usd', '1e9'], 'Give an amount above 0'],
  [['--world-budget', 'big'], 'Give tokens'],
  [['--model', 'unlisted'], 'has no listed price'],
])('%j is refused with the reason', async (args, reason) => {
  const { code, stderr } = await plateau(['experiment', '--mock', '--dry-run', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
