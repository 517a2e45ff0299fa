// Runs experiments in this process, against a mock API that the test can watch and spoil.
import { join } from 'node:path';
import { claudeAgent } from '../../electron/lab/experiment/agents/claude.ts';
import { runLoop } from '../../electron/lab/experiment/agents/loop.ts';
import { claimExperiment, newExperiment } from '../../electron/store/experiments.ts';
import { armsOf, type WorldBudget } from '../../electron/analysis/experiment/plan.ts';
import { reportOn } from '../../electron/analysis/experiment/report.ts';
import { type RunnerOptions, runPending } from '../../electron/lab/experiment/runner.ts';
import { NO_SANDBOX, openSandbox } from '../../electron/lab/experiment/sandbox/sandbox.ts';
import { scriptedModel } from '../../electron/lab/experiment/scripted/model.ts';
import { loadTask } from '../../electron/lab/experiment/task.ts';
import { copiedFolder } from '../../electron/install/installation.ts';
import type { ScriptedModel } from '../../electron/lab/mock/script.ts';
import type { ArmName, Design } from '../../shared/experiment.ts';
import { BARE_CLAUDE, CLAUDE_BINARY } from '../support/claude.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { aDesign } from './sample.ts';

export const API_KEY = 'sk-ant-made-up-for-the-mock';

/** Where this machine has no sandbox, the tests opt out of it as a user would. */
export const sandbox = await openSandbox([copiedFolder('tasks')]).catch(() => NO_SANDBOX);
export const SANDBOX_FLAGS = sandbox === NO_SANDBOX ? ['--no-sandbox'] : [];

export const TINY_TASK = {
  'prompt.md': 'Make answer.mjs export 42.',
  'start/answer.mjs': 'export default 0;\n',
  'solution/answer.mjs': 'export default 42;\n',
  'checks/answer.test.mjs': `import assert from 'node:assert';
import { test } from 'node:test';
import answer from '../answer.mjs';
test('the answer', () => assert.equal(answer, 42));
`,
};

/** Each of its files is written with two long pages in view, and it has a follow-up prompt. */
export function longTask(fileCount: number) {
  const lines = (count: number, name: string) =>
    Array.from(
      { length: count },
      (_, line) => `// ${name} says that entry ${line} weighs ${line * 7919} grams.\n`,
    ).join('');
  const parts = Array.from({ length: fileCount }, (_, part) => [`solution/part${part}.mjs`, lines(45, `part${part}`)]);
  return {
    ...TINY_TASK,
    ...Object.fromEntries(parts),
    'prompt-2.md': 'Now write the rest.',
    'start/GUIDE.md': lines(40, 'guide'),
    'start/STYLE.md': lines(40, 'style'),
  };
}

/** A folder of tasks, from each one's files. */
export function tasksFolder(tasks: Record<string, Record<string, string | Uint8Array>>) {
  const files = Object.entries(tasks).flatMap(([id, own]) =>
    Object.entries(own).map(([name, text]) => [`${id}/${name}`, text]),
  );
  return throwawayFolder(Object.fromEntries(files));
}

export function taskFrom(files: Record<string, string | Uint8Array>) {
  return loadTask(join(tasksFolder({ t2_own: files }), 't2_own'));
}

interface Setup extends Partial<Omit<Design, 'arms'>> {
  files?: Record<string, string>;
  arms?: ArmName[];
  budgets?: WorldBudget[];
  /** Given the scripted solver, gives the model. */
  play?: (solver: ScriptedModel) => ScriptedModel;
}

export async function setUp({
  files = TINY_TASK,
  arms = ['full'],
  budgets = [null],
  play = (solver) => solver,
  ...changes
}: Setup = {}) {
  const task = await taskFrom(files);
  const mock = await mockApi({ model: play(scriptedModel([task])) });
  const design = aDesign([task.id], { ...changes, arms: armsOf(arms, budgets) });
  const experiment = newExperiment(throwawayFolder(), design, 1);
  claimExperiment(experiment).release();

  async function runner(overrides: Partial<RunnerOptions> = {}) {
    const halt = await runPending(experiment, {
      tasks: [task],
      agent: design.agent === 'loop' ? runLoop : claudeAgent(sandbox === NO_SANDBOX ? CLAUDE_BINARY : BARE_CLAUDE),
      sandbox,
      upstream: mock.url,
      apiKey: API_KEY,
      env: {},
      maxUsd: 100,
      parallel: 1,
      signal: new AbortController().signal,
      watcher: { onProving() {}, onCall() {}, onRun() {} },
      ...overrides,
    });
    return { halt, ...reportOn(experiment) };
  }

  return { mock, experiment, runner };
}
