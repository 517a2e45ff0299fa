import { expect, test } from 'vitest';
import { pickModel } from './pick-model.ts';

async function pick(args, typed) {
  let task;
  const picked = await pickModel(args, {
    askForTask: async () => typed,
    async forecast(text) {
      task = text;
      return { recommendation: { model: 'chosen', effort: 'medium' } };
    },
  });
  return { task, picked };
}

test.each([
  [['refactor'], 'refactor'],
  [['-p', 'fix it', '--allowedTools', 'Read'], 'fix it'],
  [['--append-system-prompt', 'be brief', 'fix it'], 'fix it'],
  [['--allowedTools', 'Read', 'Bash(git log)', '--print', 'go'], 'go'],
  [['--verbose', '--', '--model is broken'], '--model is broken'],
])('finds the task in %j, and leaves the arguments as they were', async (args, task) => {
  expect(await pick(args)).toEqual({ task, picked: ['--model', 'chosen', '--effort', 'medium', ...args] });
});

test('leaves an effort that the user gives', async () => {
  expect(await pick(['--effort=high', 'go'])).toEqual({
    task: 'go',
    picked: ['--model', 'chosen', '--effort=high', 'go'],
  });
});

test('asks for a task where none is given, and passes it on as the prompt', async () => {
  expect((await pick(['--add-dir', 'lib'], '-x fails')).picked).toEqual([
    '--model',
    'chosen',
    '--effort',
    'medium',
    '--add-dir',
    'lib',
    '--',
    '-x fails',
  ]);
});

test.each([
  [[], 'needs a task'],
  [[' '], 'needs a task'],
  [['--model=opus', 'go'], 'leave out either'],
  [['--continue', 'go'], 'for a new session'],
])('refuses %j', async (args, reason) => {
  await expect(pick(args)).rejects.toThrow(reason);
});
