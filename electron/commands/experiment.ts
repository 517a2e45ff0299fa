import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { formatCount } from '../../shared/format.ts';
import { type Experiment, findExperiment } from '../store/experiments.ts';
import { proveTask } from '../lab/experiment/checks.ts';
import { reportAsHtml } from '../analysis/experiment/html-report.ts';
import { reportOn } from '../analysis/experiment/report.ts';
import type { Task } from '../lab/experiment/task.ts';
import { replaceFile } from '../base/files.ts';
import { messageOf, UserError } from '../base/user-error.ts';
import { execute, chosenSandbox, describePlan, interruptibly, planFor } from './experiment/execute.ts';
import { chosenDesign, chosenTasks, type Options, withOptions } from './experiment/options.ts';
import { reportAsText } from './experiment/text.ts';
import { printJson } from './support/options.ts';
import { plainText } from './support/table.ts';

export function register(program: Command): void {
  const command = program
    .command('experiment')
    .description('run the same tasks with and without projection, and compare');
  withOptions(command).action(runExperiment);
}

async function runExperiment(options: Options): Promise<void> {
  if (options.report !== undefined) {
    return present(findExperiment(options.dataDir, options.report === true ? undefined : options.report), options);
  }
  const tasks = await chosenTasks(options);
  if (options.checkTasks) return interruptibly((signal) => checkTasks(tasks, options, signal));
  const plan = planFor(await chosenDesign(options, tasks, process.env), options);
  const { experiment, ...figures } = plan;
  if (options.dryRun) {
    if (options.json) return printJson({ design: experiment.manifest.design, ...figures });
    return console.log(`${tasks.map(({ id }) => plainText(id)).join('\n')}\n\n${describePlan(plan)}`);
  }

  if (plan.pendingRuns === 0)
    console.error('Every run of this experiment is stored already. Add --fresh to start anew.');
  const halt = plan.pendingRuns === 0 ? undefined : await execute(plan, tasks, options, process.env);
  present(experiment, options);
  if (!halt) return;
  const { exitCode } = halt;
  throw new UserError(`${plainText(halt.message)}\nFinished runs are stored, and the same command resumes.`, {
    exitCode,
  });
}

async function checkTasks(tasks: readonly Task[], options: Options, signal: AbortSignal): Promise<void> {
  const sandbox = await chosenSandbox(options);
  const proven = [];
  for (const task of tasks) {
    const checks = (await proveTask(task, sandbox, signal)).checkNames.length;
    proven.push({ task: task.id, checks });
    if (!options.json)
      console.log(`${plainText(task.id)}: its start fails, and its solution passes ${formatCount(checks, 'check')}`);
  }
  if (options.json) printJson(proven);
}

function present(experiment: Experiment, { json, html: copy }: Options): void {
  const report = reportOn(experiment);
  if (json) printJson(report);
  else console.log(`\n${reportAsText(report)}\n`);

  const html = reportAsHtml(report);
  if (!html) {
    const message = 'The HTML report needs a build: run `npm run build`, then `plateau experiment --report`.';
    if (copy !== undefined) throw new UserError(message);
    return console.error(message);
  }
  const file = path.join(experiment.folder, 'report.html');
  try {
    replaceFile(file, html);
    if (copy !== undefined) fs.writeFileSync(copy, html);
  } catch (error) {
    throw new UserError(
      `The HTML report cannot be written (${messageOf(error)}). The runs are stored: try again with --report.`,
    );
  }
  console.error(`Charts and traces: ${copy ?? file}`);
}
