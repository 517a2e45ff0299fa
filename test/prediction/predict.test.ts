import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { createClient } from '../../shared/api/client.ts';
import { predictionApi, predictionSchema } from '../../shared/api/prediction.ts';
import { claudeArguments, createSandbox, readClaudeRun } from '../support/claude.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, plateau, startTestService } from '../support/service.ts';

afterEach(cleanUp);

test('predict prints each model and a recommendation, and creates no data folder', async () => {
  const dataDir = join(throwawayFolder(), 'data');
  const { code, stdout } = await plateau(['predict', 'fix', 'the', 'cart', '--data-dir', dataDir]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Opus 5\.6[ *]+\d+ \(\d+ to \d+\) +\$[\d.]+ \(.*\) +\$[\d.]+ \(.*\)\n/);
  expect(stdout).toMatch(/Recommended: claude-\S+, with the strategy \w+/);
  expect(existsSync(dataDir)).toBe(false);
});

test('an empty task is refused', async () => {
  expect(await plateau(['predict', ' '])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('task is empty'),
  });
});

test('--batch answers line for line as --json does, and names each bad line', async () => {
  const input = '\uFEFF{"text":"fix the cart"}\r\n\r\n{"text":" "}\r\nnonsense\r\n[]\r\n{"id":1}\r\n{"text":"なぜ？"}';
  const { code, stdout, stderr } = await plateau(['predict', '--batch'], { input });
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers.map(({ line }) => line)).toEqual([undefined, 3, 4, 5, 6, undefined]);
  expect(answers[0]).toEqual(
    JSON.parse((await plateau(['predict', '--json', '-'], { input: 'fix the cart\n' })).stdout),
  );
  expect(predictionSchema.parse(answers[5]).models).toHaveLength(4);
  expect(stderr).toMatch(/line 3: .*empty\n.*line 4: it is not JSON.*\n.*line 5: .*\n.*line 6: "text"/);
  expect(code).toBe(2);
});

test('run --pick starts the real client on the recommended model, and its prompt is forecast and learnt', async () => {
  const sandbox = createSandbox();
  const book = createPlaybook();
  const api = await mockApi({ model: book.model });
  const service = await startTestService({ upstream: api.url });
  writeFiles(sandbox.configDir, { 'settings.json': '{ "model": "fable", "effortLevel": "xhigh" }' });
  book.cue([bash('echo one'), bash('echo two'), answer('It is unused.')]);
  const args = [
    'run',
    '--pick',
    '--data-dir',
    service.dataDir,
    '--',
    ...claudeArguments({ prompt: 'what does this flag do?' }),
  ];
  const finished = readClaudeRun(await plateau(args, { env: sandbox.env, cwd: sandbox.project }));
  expect(finished).toMatchObject({ code: 0, result: 'It is unused.' });

  const [, recommended] = /Recommended: (\S+),/.exec(finished.stderr);
  expect(api.calls().map(({ body }) => [body.model, body.output_config.effort])).toEqual(
    Array(3).fill([recommended, 'medium']),
  );
  const control = createClient({ url: service.controlUrl, token: service.token });
  expect(await control.call(predictionApi.session, { sessionId: finished.sessionId })).toMatchObject([
    { position: 1, calls: 3, state: 'finished' },
  ]);
  const next = await plateau(['predict', '--json', 'again', '--data-dir', service.dataDir]);
  expect(JSON.parse(next.stdout).learntFrom).toBe(1);
});
