import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test } from 'vitest';
import { analyze } from '../../electron/analysis/analyze.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, bash, delegate } from '../../electron/lab/mock/steps.ts';
import { DEFAULT_POLICY } from '../../electron/store/default-policy.ts';
import { ANALYZED_STRATEGIES, analysisSchema } from '../../shared/api/analysis.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../../electron/clients/claude/plan.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, plateau } from '../support/service.ts';
import { TranscriptWriter } from '../support/transcripts.ts';

afterEach(cleanUp);

const methodFor = (strategies) => ({
  strategies,
  policy: { ...DEFAULT_POLICY, currency: 'list' },
  plan: { weights: CLAUDE_PLAN_WEIGHTS, limits: [] },
});
const analysisOf = async (files, strategies = ['auto']) =>
  (await analyze([throwawayFolder(files)], { claude: methodFor(strategies) })).analysis;

test('a long session with a pause would have gained, and constant would have lost', async () => {
  const writer = new TranscriptWriter().prompt('Survey', 25, 200).pause().prompt('Go on', 20, 200);
  const { total } = await analysisOf({ 'a.jsonl': writer.text() }, ANALYZED_STRATEGIES);
  expect(total.savedUsd.auto).toBeGreaterThan(0.1 * total.costUsd);
  expect(total.savedUsd.constant).toBeLessThan(total.savedUsd.auto);
  expect(total.spending.rewrites).toBeGreaterThan(0.1 * total.costUsd);
  expect(Object.values(total.spending).reduce((a, b) => a + b)).toBeCloseTo(total.costUsd, 9);
});

test('cost is the recorded usage at list prices, and a model with no price is named', async () => {
  const { total, unpricedModels } = await analysisOf({
    'a.jsonl': new TranscriptWriter().prompt('Hi').text(),
    'b.jsonl': new TranscriptWriter({ sessionId: 'b', model: 'local-model' }).prompt('Hi').text(),
  });
  expect(total.costUsd).toBeCloseTo((2 * 4 + 20_002 * 5 + 100 * 20) / 1e6, 9);
  expect(total).toMatchObject({ calls: 2, unpricedCalls: 1, tokens: { output: 200 } });
  expect(unpricedModels).toEqual(['local-model']);
});

test('a fork counts only its own calls, a copy none, and a subagent with its session', async () => {
  const writer = new TranscriptWriter({ sessionId: 'parent' }).prompt('First', 3);
  const { total, sessions, projects } = await analysisOf({
    '1.jsonl': writer.text(),
    '2.jsonl.gz': gzipSync(writer.text()),
    '3.jsonl': writer.fork('fork').prompt('Second', 2).text(),
    'parent/subagents/agent-x.jsonl': new TranscriptWriter({
      sessionId: 'parent',
      cwd: '/work/tree',
      fields: { isSidechain: true },
    })
      .prompt('Look', 4)
      .text(),
  });
  expect(sessions).toMatchObject([
    { id: 'parent', calls: 7, firstPrompt: 'First' },
    { id: 'fork', calls: 2, firstPrompt: 'Second', subagentUsd: 0 },
  ]);
  expect(total.subagentUsd).toBeGreaterThan(0);
  expect(projects).toMatchObject([{ project: '/work/shop', sessions: 2, calls: 9 }]);
});

const FAULTY_USAGE = {
  zeroed: (usage) => Object.fromEntries(Object.keys(usage).map((name) => [name, 0])),
  missing: () => undefined,
  changed: (usage) => ({ ...usage, input_tokens: 999 }),
};

test.each([
  ['zeroed', 'after', 'its records'],
  ['zeroed', 'before', 'new records'],
  ['missing', 'before', 'its records'],
  ['changed', 'after', 'new records'],
])(
  'a reply counts once where a fork has its usage %s, is read %s its parent, and has %s',
  async (fault, order, ids) => {
    // With new records, only a message id as long as the API's own can tell.
    const writer = new TranscriptWriter({ sessionId: ids === 'new records' ? 'a-parent-with-a-long-id' : 'p' });
    const parent = writer.prompt('First', 3).text();
    const inherited = writer.records.slice();
    const whole = writer.fork('fork').prompt('Second', 2).text();
    for (const record of inherited) {
      if (record.message.usage) record.message.usage = FAULTY_USAGE[fault](record.message.usage);
      if (ids === 'new records') record.uuid += '-copy';
    }
    const texts = order === 'after' ? [parent, writer.text()] : [writer.text(), parent];
    const { total, warnings } = await analysisOf({ '1.jsonl': texts[0], '2.jsonl': texts[1] }, []);
    const expected = (await analysisOf({ 'whole.jsonl': whole }, [])).total;
    expect([total.calls, total.tokens, warnings]).toEqual([5, expected.tokens, []]);
  },
);

test('token counts that cannot be read do not pass for free calls', async () => {
  const text = new TranscriptWriter().prompt('Go', 3).text();
  const { total, warnings } = await analysisOf({ 'a.jsonl': text.replace(/(_tokens":)(\d+)/g, '$1"$2"') }, []);
  expect(total.calls).toBe(3);
  expect(warnings).toMatchObject([{ reason: 'no token counts can be read for 3 calls, so the cost is too low' }]);
});

test('a call nested too deeply to replay still counts, and the other files are not harmed', async () => {
  const text = new TranscriptWriter()
    .prompt('Go', 2)
    .text()
    .replace('"cat part1.txt"', `${'['.repeat(100_000)}${']'.repeat(100_000)}`);
  const { total, warnings } = await analysisOf({
    'a.jsonl': text,
    'b.jsonl': new TranscriptWriter({ sessionId: 'b' }).prompt('Hi').text(),
  });
  expect(total.calls).toBe(3);
  expect(warnings).toMatchObject([{ reason: expect.stringContaining('could not be replayed') }]);
});

test('the command names what it skips, keeps control codes from the terminal, and seeds the predictor', async () => {
  const folder = throwawayFolder({
    'good.jsonl': `${new TranscriptWriter().prompt('Wipe \u001b[2J it', 2).prompt('Thanks').text()}{"ty`,
    'bad.jsonl': 'hello',
  });
  const data = ['--data-dir', throwawayFolder()];
  const { code, stdout, stderr } = await plateau(['analyze', folder, '--seed', ...data]);
  expect(code).toBe(0);
  expect(stdout).toContain('1 session with 3 calls');
  expect(stdout).toContain('Savings are estimates');
  expect(stdout).not.toContain('\u001b');
  expect(stderr).toContain(`Skipped ${join(folder, 'bad.jsonl')}: it is not a transcript`);
  expect(stderr).toContain(`In ${join(folder, 'good.jsonl')}, line 7 is half-written`);
  expect(JSON.parse((await plateau(['predict', 'x', '--json', ...data])).stdout).learntFrom).toBe(2);
});

test('with nothing to read, it says where it looked and fails', async () => {
  const { code, stderr } = await plateau(['analyze']);
  expect(stderr).toMatch(/No session was found in \S+\.claude\/projects/);
  expect(code).toBe(1);
});

test("the real client's own transcripts, with a subagent and a fork, come to what the API billed", async () => {
  const sandbox = createSandbox();
  const book = createPlaybook();
  const api = await mockApi({ model: book.model });
  book.cue([bash('echo one'), delegate('Look', 'Look around'), answer('Seen.')]);
  await runClaude(sandbox, { prompt: 'Explore', baseUrl: api.url });
  await runClaude(sandbox, { prompt: 'And now?', baseUrl: api.url, args: ['--continue', '--fork-session'] });

  const { stdout, stderr } = await plateau(['analyze', '--json'], { env: sandbox.env });
  const { total, sessions } = analysisSchema.parse(JSON.parse(stdout));
  expect(stderr).toBe('');
  expect(sessions.map(({ firstPrompt, calls }) => [firstPrompt, calls])).toEqual([
    ['Explore', 4],
    ['And now?', 1],
  ]);
  expect(total.costUsd).toBeCloseTo(api.costUsd(), 6);
});
