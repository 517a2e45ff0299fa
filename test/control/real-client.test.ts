import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { answer, read } from '../../electron/lab/mock/steps.ts';
import { createSandbox, DUMMY_KEY, runClaude } from '../support/claude.ts';
import { plateau } from '../support/service.ts';
import { startStage } from '../support/stage.ts';

it("lists a real client's session by its folder and prompt, at the API's bill, and keeps its key nowhere", async () => {
  const { book, api, url, dataDir } = await startStage();
  const sandbox = createSandbox({ 'notes.txt': 'hello\n' });
  book.cue([read(join(sandbox.project, 'notes.txt')), answer('It says hello.')]);
  await runClaude(sandbox, { prompt: '=What do my <b>notes</b> say?', baseUrl: url });

  const { stdout } = await plateau(['export', '--json', '--data-dir', dataDir]);
  expect(JSON.parse(stdout)).toMatchObject([
    {
      project: sandbox.project,
      firstPrompt: '=What do my <b>notes</b> say?',
      calls: api.calls().length,
      costUsd: expect.closeTo(api.costUsd(), 6),
    },
  ]);
  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(DUMMY_KEY))).toEqual([]);
});
