import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { createResponsesPlaybook } from '../../electron/lab/mock/responses/playbook.ts';
import { answer, shell, spawnAgent, waitForAgent } from '../../electron/lab/mock/responses/script.ts';
import { createCodexSandbox, runCodex } from '../support/codex.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { responsesMock } from '../support/mock.ts';
import { RolloutWriter } from '../support/rollouts.ts';
import { cleanUp, plateau } from '../support/service.ts';
import { TranscriptWriter } from '../support/transcripts.ts';

afterEach(cleanUp);

async function jsonOf(args: string[], env = {}) {
  const { code, stdout, stderr } = await plateau([...args, '--json'], { env });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

const sumOf = (values: number[]) => values.reduce((total, value) => total + value, 0);

test("analyze finds every token that the real Codex was billed for, a subagent's, a summary's and a fork's too", async () => {
  const book = createResponsesPlaybook();
  const api = await responsesMock({ model: book.model });
  const sandbox = createCodexSandbox({ baseUrl: `${api.url}/v1`, config: ['model_auto_compact_token_limit = 20000'] });
  book.cue([spawnAgent('counter', 'Count.'), waitForAgent(), shell('seq 9000'), answer('Counted.')]);
  book.cueSubagent([shell('pwd'), answer('Two.')]);
  const { threadId } = await runCodex(sandbox, 'Count the lines.');
  const fork = await runCodex(sandbox, 'Another way.', ['fork', threadId]);

  const { total, sessions, warnings } = await jsonOf(['analyze'], sandbox.env);

  const billed = api.calls().map(({ usage }) => usage);
  expect(api.calls().filter(({ output }) => output[0].type === 'compaction')).toHaveLength(1);
  expect(warnings).toEqual([]);
  expect(total.calls).toBe(billed.length);
  expect(total.tokens).toEqual({
    input: 0,
    cacheRead: sumOf(billed.map((usage) => usage.input_tokens_details.cached_tokens)),
    cacheWrite5m: sumOf(billed.map((usage) => usage.input_tokens_details.cache_write_tokens)),
    cacheWrite1h: 0,
    output: sumOf(billed.map((usage) => usage.output_tokens)),
  });
  expect(sessions).toMatchObject([
    { id: threadId, client: 'codex', project: sandbox.project, firstPrompt: 'Count the lines.' },
    { id: fork.threadId, firstPrompt: 'Another way.' },
  ]);
  expect(sessions[0].subagentUsd).toBeGreaterThan(0);
});

test("a fork's copies count once, for the parent, and threads that only look alike count each", async () => {
  const parent = new RolloutWriter().prompt('Survey', 3);
  const [one, two] = [parent.fork().prompt('Help', 0), parent.fork().prompt('Help', 0)];
  const twin = new RolloutWriter().prompt('Survey', 3);
  const files = { 'a.jsonl': one.text(), 'b.jsonl': two.text(), 'c.jsonl': parent.text(), 'd.jsonl': twin.text() };

  const { total, sessions } = await jsonOf(['analyze', throwawayFolder(files)]);

  expect(sessions).toMatchObject([
    { id: parent.id, calls: 6 },
    { id: twin.id, calls: 4 },
  ]);
  expect(total.tokens.input + total.tokens.cacheRead).toBe(one.totals.input_tokens + two.totals.input_tokens);
  expect(total.costUsd - total.subagentUsd).toBeCloseTo(2 * sessions[1].costUsd, 9);
});

test('with both clients, each is told in its own currency, and their sum at list prices', async () => {
  const sandbox = createCodexSandbox({ baseUrl: null, login: 'plan' });
  const rollout = new RolloutWriter().prompt('Survey', 25, 4000).pause().prompt('Go on', 20, 200);
  writeFiles(sandbox.codexHome, { 'archived_sessions/a.jsonl.zst': rollout.text() });
  writeFiles(sandbox.configDir, { 'projects/shop/a.jsonl': new TranscriptWriter().prompt('Fix it', 3).text() });

  const { currency, clients, total } = await jsonOf(['analyze'], sandbox.env);
  const { stdout } = await plateau(['analyze', '--client', 'codex'], { env: sandbox.env });

  expect(clients).toMatchObject([
    { client: 'codex', currency: 'plan' },
    { client: 'claude', currency: 'list' },
  ]);
  expect(clients[0].total.amounts.saved.auto).toBeGreaterThan(0.2 * clients[0].total.amounts.cost);
  expect(currency).toBe('list');
  expect(total.amounts.cost).toBeCloseTo(clients[0].total.costUsd + clients[1].total.costUsd, 9);
  expect(stdout).toMatch(/^Replayed 1 session with 47 calls\. Plateau would have saved \d+% of plan use/);
  expect(stdout).not.toMatch(/Claude|\bmod\b/);
});

function sandboxWithLongSessions(baseUrl: string | null = null) {
  const sandbox = createCodexSandbox({ baseUrl, config: ['# mine'] });
  for (const name of ['a', 'b', 'c'])
    writeFiles(sandbox.codexHome, {
      [`sessions/${name}.jsonl`]: new RolloutWriter().prompt('Survey', 150, 1400).text(),
    });
  return sandbox;
}

test('advice lowers the size at which the real Codex summarises, and undoing it restores the file', async () => {
  const book = createResponsesPlaybook();
  const api = await responsesMock({ model: book.model });
  const sandbox = sandboxWithLongSessions(`${api.url}/v1`);
  const before = readFileSync(sandbox.configFile);
  const advise = (...args: string[]) => plateau(['advise', ...args], { env: sandbox.env });

  const [piece] = (await jsonOf(['advise'], sandbox.env)).advice;
  expect(piece).toMatchObject({ id: 'compact-sooner', canApply: true, givesUp: expect.stringContaining('more times') });
  expect(piece.savedRange.low).toBeGreaterThan(0.05);
  expect(await advise('--apply', 'compact-sooner', '--yes')).toMatchObject({ code: 0 });
  const limit = Number(/model_auto_compact_token_limit = (\d+)/.exec(readFileSync(sandbox.configFile, 'utf8'))[1]);
  book.cue([{ ...shell('pwd'), reasoning: limit }, answer('Done.')]);
  await runCodex(sandbox, 'Think hard.');

  const { advice, applied } = await jsonOf(['advise'], sandbox.env);
  expect(advice).toEqual([]);
  expect(applied[0].effect).toMatch('In the 1 session since, Codex has summarised 1 time');
  expect(await advise('--undo', 'compact-sooner')).toMatchObject({ code: 0 });
  expect(readFileSync(sandbox.configFile)).toEqual(before);
});

test('settings that are not valid get no advice, and the report says where they are wrong', async () => {
  const sandbox = sandboxWithLongSessions();
  writeFileSync(sandbox.configFile, 'model = \n');
  const { advice, warnings, calls } = await jsonOf(['advise'], sandbox.env);
  expect({ advice, calls }).toEqual({ advice: [], calls: 453 });
  expect(warnings[0].reason).toMatch(/config\.toml is not valid.*line \d/);
});
