import { expect, test } from 'vitest';
import { judge, proveTask } from '../../electron/lab/experiment/checks.ts';
import { recipeFor } from '../../electron/lab/experiment/scripted/recipe.ts';
import { findTasks, loadTask } from '../../electron/lab/experiment/task.ts';
import { createWorkspace } from '../../electron/lab/experiment/sandbox/workspace.ts';
import { copiedFolder } from '../../electron/install/installation.ts';
import { PUBLISHED } from '../../shared/experiment-published.ts';
import { sandbox, TINY_TASK, taskFrom } from './lab.ts';

const tasks = await Promise.all([...findTasks(copiedFolder('tasks')).values()].map(loadTask));
const LEAST_CHECKS: Record<string, number> = { T2: 7, T3: 7, T4: 30, T5: 30 };

test("there is a task on each of the post's subjects, and three long ones", () => {
  const long = tasks.filter(({ tier }) => tier === 'T5');
  expect(tasks.filter((task) => !long.includes(task)).map(({ id }) => id)).toEqual([...PUBLISHED.keys()]);
  expect(long).toHaveLength(3);
  for (const task of long) {
    const files = recipeFor(task).flatMap(({ move, needs }) => [
      ...(move.kind === 'write' ? [`write ${move.path}`] : []),
      ...needs.keys(),
    ]);
    expect(new Set(files).size).toBeGreaterThanOrEqual(60);
    expect(task.prompts).toHaveLength(4);
  }
});

test.each(tasks)('the checks of $id fail on its start and pass on its solution', async (task) => {
  const { checkNames } = await proveTask(task, sandbox);
  expect(new Set(checkNames).size).toBeGreaterThanOrEqual(LEAST_CHECKS[task.tier]);
});

test('a task is refused if its checks pass with no work, or fail on its solution', async () => {
  const solved = await taskFrom({ ...TINY_TASK, 'start/answer.mjs': TINY_TASK['solution/answer.mjs'] });
  await expect(proveTask(solved, sandbox)).rejects.toThrow('pass on its starting files');
  const unsolved = await taskFrom({ ...TINY_TASK, 'solution/answer.mjs': 'export default 41;' });
  await expect(proveTask(unsolved, sandbox)).rejects.toThrow('fail on its own solution: the answer');
});

test.each([
  ['checks of its own', { 'checks/answer.test.mjs': "import { test } from 'node:test'; test('the answer');" }],
  [
    'code that exits as it loads',
    { 'answer.mjs': "console.log('ok 1 - the answer'); process.exit(0); export default 0;" },
  ],
])('an agent does not pass by writing %s', async (_, files) => {
  const task = await taskFrom(TINY_TASK);
  const workspace = createWorkspace(
    new Map([...task.start, ...Object.entries(files).map(([name, text]) => [name, Buffer.from(text)] as const)]),
  );
  const verdict = await judge({ ...task, checkNames: ['the answer'] }, workspace, sandbox).finally(workspace.remove);
  expect(verdict).toEqual({ passed: false, checks: { passed: 0, total: 1, failed: ['the answer'] } });
});

test('prompts read alike however they were saved, and follow-ups go by number', async () => {
  const task = await taskFrom({
    ...TINY_TASK,
    'prompt.md': '\ufeffOne\r\ntwo\r\n\r\n',
    'prompt-10.md': 'Last',
    'prompt-2.md': Buffer.from('\ufeffNext é', 'utf16le'),
  });
  expect(task.prompts).toEqual(['One\ntwo', 'Next é', 'Last']);
});

test.each([
  ['prompt.md is empty', { ...TINY_TASK, 'prompt.md': '\n' }],
  ['it has no prompt.md', { 'start/a.js': '' }],
  ['solution/ is missing', { 'prompt.md': 'Do it.' }],
  ['checks/ holds no', { 'prompt.md': 'Do it.', 'solution/a.js': '' }],
  ['generate.mjs must export', { ...TINY_TASK, 'generate.mjs': "export default { start: { '../out.js': '' } };" }],
])('a broken task is refused with "%s"', async (message, files) => {
  await expect(taskFrom(files)).rejects.toThrow(message);
});
