// Judges a workspace by a task's hidden checks, which are put there only once the agent has gone.
import path from 'node:path';
import type { Run } from '../../../shared/experiment.ts';
import { UserError } from '../../base/user-error.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { isCheckFile, type Task } from './task.ts';
import { confine, createWorkspace, type Files, removeFolder, type Workspace, writeFiles } from './sandbox/workspace.ts';

/** A task whose checks have been seen to fail on its starting files and to pass on its solution. */
export interface ProvenTask extends Task {
  checkNames: string[];
}

interface Verdicts {
  allPassed: boolean;
  passed: string[];
  failed: string[];
}

const CHECKS_SECONDS = 180;
const HEAP_MB = 1024;
const KEEP_CHARACTERS = 4_000_000;

async function runChecks(task: Task, workspace: Workspace, sandbox: Sandbox, signal?: AbortSignal): Promise<Verdicts> {
  const folder = path.join(confine([workspace.project], '.'), 'checks');
  removeFolder(folder);
  writeFiles(folder, task.checks);
  const files = [...task.checks.keys()].filter(isCheckFile).map((name) => `checks/${name}`);
  const job = {
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` },
    seconds: CHECKS_SECONDS,
    keep: KEEP_CHARACTERS,
    readOnly: [folder],
    signal,
  };
  const { code, output } = await sandbox.run(workspace, ['node', '--test', '--test-reporter=tap', ...files], job);
  const names = (line: RegExp): string[] => Array.from(output.matchAll(line), ([, name = '']) => name);
  return { allPassed: code === 0, passed: names(/^ *ok \d+ - (.*)$/gm), failed: names(/^ *not ok \d+ - (.*)$/gm) };
}

async function checkFiles(task: Task, files: Files, sandbox: Sandbox, signal?: AbortSignal): Promise<Verdicts> {
  const workspace = createWorkspace(files);
  const verdicts = await runChecks(task, workspace, sandbox, signal).finally(workspace.remove);
  signal?.throwIfAborted();
  return verdicts;
}

export async function proveTask(task: Task, sandbox: Sandbox, signal?: AbortSignal): Promise<ProvenTask> {
  const solved = await checkFiles(task, new Map([...task.start, ...task.solution]), sandbox, signal);
  if (!solved.allPassed) {
    throw new UserError(
      `The checks of ${task.id} fail on its own solution: ${solved.failed.slice(0, 3).join('; ') || 'they did not finish'}.`,
    );
  }
  if ((await checkFiles(task, task.start, sandbox, signal)).allPassed) {
    throw new UserError(
      `The checks of ${task.id} pass on its starting files, so they would pass an agent that did nothing.`,
    );
  }
  return { ...task, checkNames: solved.passed };
}

/** The exit code alone is not trusted: code that calls `process.exit(0)` as it loads would pass with no check run. */
export async function judge(
  task: ProvenTask,
  workspace: Workspace,
  sandbox: Sandbox,
  signal?: AbortSignal,
): Promise<Pick<Run, 'passed' | 'checks'>> {
  // An agent can wreck its folder so that the checks cannot even be put there.
  const verdicts = await runChecks(task, workspace, sandbox, signal).catch(() => undefined);
  const failed = task.checkNames.filter((name) => !verdicts?.passed.includes(name) || verdicts.failed.includes(name));
  const total = task.checkNames.length;
  return {
    passed: verdicts?.allPassed === true && failed.length === 0,
    checks: { passed: total - failed.length, total, failed },
  };
}
