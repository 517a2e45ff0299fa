// What the dialogs say is deleted is in no byte of the data folder, after a real session with a checkpoint.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliCommand } from '../../electron/install/installation.ts';
import { openHeadlessClient } from '../../electron/lab/mock/headless-client.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { analysisApi } from '../../shared/api/analysis.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { readAll, source } from '../support/chores.ts';
import { CLAUDE_BINARY, createSandbox, runIn } from '../support/claude.ts';
import { marksOnDisk } from '../support/folders.ts';
import { DAY } from '../support/ledger.ts';
import { startStage } from '../support/stage.ts';

async function afterSession(via) {
  const names = Array.from({ length: 8 }, (_, index) => `secret-of-a-name.${index}.js`);
  const files = Object.fromEntries(names.map((name) => [name, `// secret-of-a-file.\n${source(name, 8000)}`]));
  const [sandbox, stage] = [createSandbox(files), await startStage()];
  const [program, ...rest] = cliCommand();
  if (via === 'mod')
    await runIn(sandbox, program, [...rest, 'connect', '--via', via, '--yes', '--data-dir', stage.dataDir]);
  const env = { ...sandbox.env, ANTHROPIC_BASE_URL: via === 'mod' ? stage.api.url : stage.url };
  const client = openHeadlessClient({ program: CLAUDE_BINARY, project: sandbox.project, env });
  onTestFinished(() => client.kill());

  stage.book.cue([
    bash('echo secret-of-a-command.'),
    ...readAll(sandbox.project, files),
    answer('secret-of-an-answer.'),
  ]);
  await client.ask('secret-of-a-prompt.');
  if (via === 'mod') {
    await client.ask('/plateau-checkpoint');
    await client.until((events) => events.some(({ subtype }) => subtype === 'compact_boundary'));
  } else stage.takeBreak();
  await client.ask('What is left?');
  await client.close();
  await expect.poll(() => stage.session(client.sessionId)).toMatchObject({ via, checkpoints: 1 });

  await stage.control().call(analysisApi.start, { folder: join(sandbox.configDir, 'projects') });
  await expect.poll(async () => (await stage.control().call(analysisApi.status)).run.state).toBe('done');
  expect(marksOnDisk(stage.dataDir)).toContain('secret-of-a-prompt');
  return { stage, sessionId: client.sessionId };
}

test.each(['proxy', 'mod'])('a session through the %s leaves no content once it is deleted', async (via) => {
  const { stage, sessionId } = await afterSession(via);
  await stage.control().call(dataApi.deleteSession, { sessionId });
  expect(marksOnDisk(stage.dataDir)).toEqual([]);
});

test.each(['proxy', 'mod'])('a session through the %s leaves no content once retention is shortened', async (via) => {
  const { stage } = await afterSession(via);
  // The restart forgets that it called within the last hour of real time, for which it would be spared.
  await stage.restart(() => stage.wait(2 * DAY));
  await stage.configure({ retentionDays: 1 });
  expect(marksOnDisk(stage.dataDir)).toEqual([]);
});
