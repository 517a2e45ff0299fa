// The real Codex against the mock with nothing between them, so that a fault seen through Plateau is Plateau's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createResponsesPlaybook } from '../../electron/lab/mock/responses/playbook.ts';
import {
  answer,
  lastPrinted,
  patch,
  shell,
  spawnAgent,
  waitForAgent,
} from '../../electron/lab/mock/responses/script.ts';
import { createCodexSandbox, openCodex, runCodex } from '../support/codex.ts';
import { responsesMock } from '../support/mock.ts';

async function start(login: 'key' | 'plan') {
  const book = createResponsesPlaybook();
  const api = await responsesMock({ model: book.model, plan: () => ({ fiveHour: 0.2, week: 0.1 }) });
  const sandbox = createCodexSandbox({ baseUrl: `${api.url}/v1`, login, files: { 'a.txt': 'one\ntwo\n' } });
  return { book, api, sandbox };
}

test('with exec on a key, it edits a file, forks a subagent and resumes, all from the cache', async () => {
  const { book, api, sandbox } = await start('key');
  function* work() {
    const [line] = lastPrinted(yield shell('cat a.txt')).split('\n');
    yield patch('a.txt', line, 'first');
    yield spawnAgent('counter', 'Count the lines.');
    yield waitForAgent();
    yield answer('Edited.');
  }
  book.cue(work());
  book.cueSubagent([shell('wc -l a.txt'), answer('Two lines.')]);

  const first = await runCodex(sandbox, 'Edit the file.');
  const second = await runCodex(sandbox, 'Anything else?', ['resume', '--last']);

  expect(first).toMatchObject({ code: 0, result: 'Edited.' });
  expect(second).toMatchObject({ code: 0, threadId: first.threadId });
  expect(readFileSync(join(sandbox.project, 'a.txt'), 'utf8')).toBe('first\ntwo\n');
  expect([api.refusals(), api.droppedReasoning()]).toEqual([[], []]);
  expect(api.calls().filter(({ headers }) => headers['x-openai-subagent'])).toHaveLength(2);
  expect(api.calls().filter(({ usage }) => usage.input_tokens_details.cached_tokens === 0)).toHaveLength(1);
});

test('interactively on a plan, it works, compacts and carries on', async () => {
  const { book, api, sandbox } = await start('plan');
  const terminal = await openCodex(sandbox);

  book.cue([shell('cat a.txt'), answer('It has two lines.')]);
  await terminal.ask('Read the file.', 'It has two lines.');
  await terminal.ask('/compact', 'Context compacted');
  book.cue([answer('Nothing is left.')]);
  await terminal.ask('What is left?', 'Nothing is left.');

  const { body, headers } = api.calls().at(-1);
  expect([api.refusals(), api.droppedReasoning()]).toEqual([[], []]);
  expect(headers['content-encoding']).toBe('zstd');
  expect(body.input.map(({ type }) => type)).toContain('compaction');
});
