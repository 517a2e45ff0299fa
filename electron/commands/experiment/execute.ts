// Plans an experiment, says what it will cost, and runs it.
import { createClient } from '../../../shared/api/client.ts';
import { experimentApi } from '../../../shared/api/experiment.ts';
import { describeDesign } from '../../../shared/experiment-wording.ts';
import type { Design } from '../../../shared/experiment.ts';
import { formatCount, formatUsd } from '../../../shared/format.ts';
import { claudeAgent, findClient } from '../../lab/experiment/agents/claude.ts';
import { runLoop } from '../../lab/experiment/agents/loop.ts';
import {
  claimExperiment,
  type Experiment,
  findResumable,
  newExperiment,
  storedRuns,
  storedSpending,
} from '../../store/experiments.ts';
import { estimateUsd } from '../../lab/experiment/estimate.ts';
import { pendingSlots, slotsOf } from '../../analysis/experiment/plan.ts';
import { Halt } from '../../lab/experiment/run.ts';
import { runPending, type Watcher } from '../../lab/experiment/runner.ts';
import { NO_SANDBOX, openSandbox, type Sandbox } from '../../lab/experiment/sandbox/sandbox.ts';
import { scriptedModel } from '../../lab/experiment/scripted/model.ts';
import type { Task } from '../../lab/experiment/task.ts';
import { startMockApi } from '../../lab/mock/server.ts';
import { controlAddress, findService } from '../../instance/discovery.ts';
import { UserError } from '../../base/user-error.ts';
import { confirm } from '../support/confirm.ts';
import { DEFAULT_MAX_USD, type Options, tasksFolder } from './options.ts';
import { progressLines } from './text.ts';
import { STOP_SIGNALS } from '../support/process.ts';

export interface Plan {
  experiment: Experiment;
  plannedRuns: number;
  pendingRuns: number;
  spentUsd: number;
  estimateUsd: ReturnType<typeof estimateUsd>;
  maxUsd: number;
}

const INTERRUPTED_EXIT_CODE = 130;
const MOCK_KEY = 'sk-ant-no-key-is-needed';

export function planFor(design: Design, options: Options): Plan {
  const { dataDir, repeats } = options;
  const { folder, manifest: stored } =
    (!options.fresh && findResumable(dataDir, design)) || newExperiment(dataDir, design, repeats);
  const manifest = { ...stored, repeats: Math.max(repeats, stored.repeats) };
  const experiment = { folder, manifest };
  const pending = pendingSlots(manifest, storedRuns(experiment));
  return {
    experiment,
    plannedRuns: slotsOf(manifest).length,
    pendingRuns: pending.length,
    spentUsd: storedSpending(experiment),
    estimateUsd: estimateUsd(design, pending),
    maxUsd: options.maxUsd ?? (options.mock ? Infinity : DEFAULT_MAX_USD),
  };
}

export function describePlan({
  experiment: { manifest },
  plannedRuns,
  pendingRuns,
  spentUsd,
  estimateUsd: estimate,
  maxUsd,
}: Plan): string {
  const { design, repeats, id } = manifest;
  const arms = design.arms.map((arm) => arm.id).join(', ');
  const range = `${formatUsd(estimate.low)} to ${formatUsd(estimate.high)}`;
  const lines = [
    `${describeDesign(design)}: ${formatCount(design.tasks.length, 'task')} in ${arms}, ${formatCount(repeats, 'time')} each, ${formatCount(plannedRuns, 'run')}.`,
    spentUsd > 0 &&
      `Resuming ${id}: ${formatCount(pendingRuns, 'run')} to go, ${formatUsd(spentUsd)} spent so far. Add --fresh to start anew.`,
    design.source === 'mock'
      ? 'This is a mock run: it spends nothing.'
      : `Expect to spend about ${formatUsd(estimate.likely)} (a rough estimate: ${range}) at ${design.upstream}. It stops before ${formatUsd(maxUsd)} in all.`,
  ];
  return lines.filter(Boolean).join('\n');
}

export async function chosenSandbox(options: Options): Promise<Sandbox> {
  return options.sandbox ? openSandbox([tasksFolder(options), options.dataDir]) : NO_SANDBOX;
}

function keyIn(env: NodeJS.ProcessEnv): string {
  const key = env.ANTHROPIC_API_KEY?.trim();
  if (!key)
    throw new UserError('The experiment needs an API key in ANTHROPIC_API_KEY. To try it with none, add --mock.');
  if (!/^[!-~]+$/.test(key)) throw new UserError('ANTHROPIC_API_KEY holds a character that no key has. Copy it again.');
  return key;
}

/** So that an open page follows along. The experiment does not depend on it. */
async function announce(dataDir: string): Promise<void> {
  const service = await findService(dataDir);
  if (service) await createClient(controlAddress(service)).call(experimentApi.announce, undefined);
}

/** Runs `work` with a signal that Ctrl-C aborts. A second Ctrl-C ends the process at once. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort(new Halt('Interrupted.', { exitCode: INTERRUPTED_EXIT_CODE }));
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    return await work(stopping.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** Resolves to what stopped it early, if anything did. */
export async function execute(
  plan: Plan,
  tasks: readonly Task[],
  options: Options,
  env: NodeJS.ProcessEnv,
): Promise<Halt | undefined> {
  const { experiment, plannedRuns, pendingRuns, maxUsd } = plan;
  const apiKey = options.mock ? MOCK_KEY : keyIn(env);
  const agent = options.agent === 'loop' ? runLoop : claudeAgent(findClient(options.claude, env.PATH));
  const sandbox = await chosenSandbox(options);
  console.error(`${describePlan(plan)}\nCommands run in ${sandbox.name}.`);
  if (!options.mock && !options.yes && process.stdin.isTTY) await confirm('Go ahead?');

  const progress = progressLines(plannedRuns - pendingRuns, plannedRuns, process.stderr);
  const watcher: Watcher = {
    ...progress,
    async onRun(run, spentUsd) {
      await progress.onRun(run, spentUsd);
      await announce(options.dataDir).catch(() => {});
    },
  };
  const lock = claimExperiment(experiment);
  const mock = options.mock ? await startMockApi({ model: scriptedModel(tasks), keep: false }) : undefined;
  const upstream = mock?.url ?? experiment.manifest.design.upstream ?? '';
  try {
    const runner = { tasks, agent, sandbox, upstream, apiKey, env, maxUsd, parallel: options.parallel, watcher };
    return await interruptibly((signal) => runPending(experiment, { ...runner, signal }));
  } finally {
    progress.clear();
    lock.release();
    await mock?.close();
  }
}
