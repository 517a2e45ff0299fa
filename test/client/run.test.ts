import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliCommand } from '../../electron/install/installation.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, bash, delegate, read } from '../../electron/lab/mock/steps.ts';
import { stopService } from '../../electron/instance/detached.ts';
import { sources } from '../support/chores.ts';
import { claudeArguments, createSandbox, readClaudeRun, runIn } from '../support/claude.ts';
import { mockApi } from '../support/mock.ts';
import { lastOutput, pathsNamed, textIn } from '../support/shown.ts';
import { createTask } from './task.ts';

async function start(sandbox) {
  const book = createPlaybook();
  const api = await mockApi({ model: book.model });
  const dataDir = join(sandbox.home, 'data');
  const [program, ...rest] = cliCommand();
  const plateau = (command, ...args) => runIn(sandbox, program, [...rest, command, '--data-dir', dataDir, ...args]);
  const run = async (strategy, prompt, more = []) => {
    await plateau('strategy', '--default', strategy);
    const args = ['--port', '0', '--upstream', api.url, '--', ...claudeArguments({ prompt, args: more })];
    return readClaudeRun(await plateau('run', ...args));
  };
  // Should a test fail midway, the service that run started must not outlive it.
  onTestFinished(async () => {
    await stopService(dataDir);
  });
  return { book, api, dataDir, plateau, run };
}

test('run takes a long task through Plateau, changes no settings, and says what it cost', async () => {
  const task = createTask(20);
  const { book, api, plateau, run } = await start(task.sandbox);
  book.cue(task.editModules(task.names));

  const finished = await run('project', 'Make v1 assignable.');

  expect([finished.code, api.refusals()]).toEqual([0, []]);
  task.expectFilesRight(20);
  expect(finished.stderr).toContain(`$${api.costUsd().toFixed(2)}`);
  expect(existsSync(join(task.sandbox.configDir, 'settings.json'))).toBe(false);
  const [session] = JSON.parse((await plateau('sessions', '--json')).stdout);
  expect(session).toMatchObject({ id: finished.sessionId, calls: api.calls().length });
  expect(session.contextTokens).toBeLessThan(session.baselineContextTokens * 0.6);
});

test('under run, the agent reads a folded report from the file that its marker names, also with outside reads blocked', async () => {
  const settings = JSON.stringify({ permissions: { blockReadsOutsideWorkingDirectories: true } });
  const sandbox = createSandbox({ '.claude/settings.json': settings });
  const { book, api, run } = await start(sandbox);
  const reports = Object.values(sources('report', 8, 12_000));
  const linesMissingFrom = (text) =>
    reports.flatMap((report) => report.split('\n').filter((line) => !text.includes(line)));
  let reread = '';
  for (const report of reports) book.cueSubagent([answer(report)]);
  book.cue(
    (function* () {
      for (const _report of reports) yield delegate('Investigate', 'Find the fault.');
      const request = yield bash('true');
      if (linesMissingFrom(textIn(request.body)).length === 0) return yield answer('The report was never folded.');
      reread = textIn(request.body);
      for (const path of pathsNamed(request.body, sandbox.configDir)) reread += lastOutput((yield read(path)).body);
      yield answer('Read it again.');
    })(),
  );

  const finished = await run('constant', 'Find the fault.');

  expect(finished).toMatchObject({ code: 0, result: 'Read it again.', denials: [] });
  expect(linesMissingFrom(reread)).toEqual([]);
  expect(api.refusals()).toEqual([]);
});
