// Makes the runs that an experiment still lacks, and stores each as it ends.
import type { Run } from '../../../shared/experiment.ts';
import { messageOf } from '../../base/user-error.ts';
import { type Experiment, storedRuns, storedSpending, storeRun, storeSpending } from '../../store/experiments.ts';
import { Budget } from './budget.ts';
import { proveTask, type ProvenTask } from './checks.ts';
import { pendingSlots, type Slot } from '../../analysis/experiment/plan.ts';
import { Halt, type RunContext, makeRun } from './run.ts';
import type { Task } from './task.ts';

export interface Watcher {
  onProving(task: Task): void;
  onCall(slot: Slot, spentUsd: number): void;
  onRun(run: Run, spentUsd: number): void | Promise<void>;
}

export interface RunnerOptions extends Omit<RunContext, 'design' | 'budget' | 'onCall'> {
  tasks: readonly Task[];
  /** For the whole experiment, its earlier sittings included. */
  maxUsd: number;
  parallel: number;
  watcher: Watcher;
}

/** Resolves to what stopped it early, if anything did. The caller must have claimed the experiment. */
export async function runPending(experiment: Experiment, runner: RunnerOptions): Promise<Halt | undefined> {
  const { watcher, sandbox } = runner;
  const pending = pendingSlots(experiment.manifest, storedRuns(experiment));
  const budget = new Budget(runner.maxUsd, storedSpending(experiment));
  const halting = new AbortController();
  const signal = AbortSignal.any([runner.signal, halting.signal]);
  const proven = new Map<string, ProvenTask>();

  function onCall(slot: Slot, costUsd: number): void {
    try {
      storeSpending(experiment, costUsd);
    } catch (error) {
      halting.abort(new Halt(`The results cannot be stored: ${messageOf(error)}`));
    }
    watcher.onCall(slot, budget.spentUsd);
  }

  const context = { ...runner, design: experiment.manifest.design, budget, signal, onCall };

  async function inTurns<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
    const queue = items.values();
    const worker = async (): Promise<void> => {
      for (const item of queue) if (!signal.aborted) await work(item).catch((error: unknown) => halting.abort(error));
    };
    await Promise.all(Array.from({ length: runner.parallel }, worker));
  }

  // All before the first call, so that a broken task costs nothing.
  await inTurns(
    runner.tasks.filter(({ id }) => pending.some(({ task }) => task === id)),
    async (task) => {
      watcher.onProving(task);
      proven.set(task.id, await proveTask(task, sandbox, signal));
    },
  );
  const runs = pending.flatMap((slot) => {
    const task = proven.get(slot.task);
    return task ? [{ task, slot }] : [];
  });
  await inTurns(runs, async ({ task, slot }) => {
    const run = await makeRun(task, slot, context);
    storeRun(experiment, run);
    await watcher.onRun(run, budget.spentUsd);
  });

  if (!signal.aborted || signal.reason instanceof Halt) return signal.reason;
  throw signal.reason;
}
