import { expect, test } from 'vitest';
import { answer, bash, read } from '../../electron/lab/mock/steps.ts';
import { blocksOf } from '../../electron/core/history/wire.ts';
import { sources } from '../support/chores.ts';
import { createSandbox } from '../support/claude.ts';
import { startStage } from '../support/stage.ts';
import { openTerminal } from '../support/terminal.ts';

test.each(['key', 'plan'] as const)('in auto mode on a %s, a checkpoint keeps commands as calls', async (login) => {
  const files = sources('module', 8, 20_000);
  const sandbox = createSandbox(files);
  const stage = await startStage({ plan: () => (login === 'plan' ? { fiveHour: 0.2, week: 0.1 } : undefined) });
  const commands = ['node -e "console.log(1)" > first.txt', 'node -e "console.log(2)" > second.txt'];
  const reads = Object.keys(files).map((name) => read(`${sandbox.project}/${name}`));
  const terminal = await openTerminal(sandbox, { baseUrl: stage.url, login });

  stage.book.cue([...commands.map((command) => bash(command)), ...reads, bash('pwd'), answer('All are read.')]);
  await terminal.ask('Read the modules.', 'All are read.');
  const before = stage.last();
  stage.takeBreak();
  stage.book.cue([answer('Nothing is left.')]);
  await terminal.ask('What is left?', 'Nothing is left.');

  const after = stage.last();
  const calls = after.messages.flatMap(({ content }) => blocksOf(content)).filter(({ type }) => type === 'tool_use');
  expect(stage.api.refusals()).toEqual([]);
  expect(after.safeguards).toBeDefined();
  expect(stage.cuts().at(-1)).toMatchObject({ login: login === 'plan' ? 'subscription' : 'api-key' });
  expect(JSON.stringify(after).length).toBeLessThan(JSON.stringify(before).length * 0.75);
  expect(calls.map(({ input }) => input.command)).toEqual(expect.arrayContaining(commands));
  expect(JSON.stringify(after)).toContain('Read the modules.');
});
