// One run: one agent on one task in one arm, through a service of its own.
import { LISTED } from '../../models/catalog.ts';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { CallRecord } from '../../../shared/calls.ts';
import { type Arm, type Design, ENDINGS, type Ending, type Run } from '../../../shared/experiment.ts';
import { formatUsd } from '../../../shared/format.ts';
import { priceCall } from '../../core/cost/costs.ts';
import { startService } from '../../service/service.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { messageOf, UserError } from '../../base/user-error.ts';
import type { Policy } from '../../core/strategy/policy.ts';
import { type Agent, RUN_SECONDS } from './agents/agent.ts';
import type { Budget } from './budget.ts';
import { judge, type ProvenTask } from './checks.ts';
import { type CallFilter, openCallFilter } from './call-filter.ts';
import type { Slot } from '../../analysis/experiment/plan.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import { Trace } from './trace.ts';
import { createWorkspace, readConfined, type Workspace } from './sandbox/workspace.ts';

/** Stops the experiment for a cause that is no arm's fault. The run under way is not kept, and is made again on resuming. */
export class Halt extends UserError {}

/** What every run of an experiment shares. */
export interface RunContext {
  design: Design;
  upstream: string;
  apiKey: string;
  /** Where the corporate proxy's variables are read from. */
  env: NodeJS.ProcessEnv;
  agent: Agent;
  sandbox: Sandbox;
  budget: Budget;
  signal: AbortSignal;
  /** After each call, whatever came of it. */
  onCall(slot: Slot, costUsd: number): void;
}

/** The API's answers that blame the request. With any other, the fault lies with the account, the API or the network. */
const REFUSALS = [400, 413];
const OUT_OF_CREDIT = /credit balance|usage limit/i;

function policyOf({ name, worldBudget }: Arm, { project }: Workspace): Partial<Policy> {
  if (name === 'full') return { strategy: 'off' };
  const refreshFile = (file: string): string | undefined => {
    try {
      return readConfined([project], file);
    } catch {
      return undefined;
    }
  };
  return { strategy: name, ...(worldBudget && { worldBudget }), ...(name === 'constant' && { refreshFile }) };
}

function endingOf(failure: string, stoppedFor: unknown, trace: Trace): Ending {
  if (stoppedFor instanceof Error) throw stoppedFor;
  const limit = ENDINGS.find((ending) => ending === stoppedFor);
  if (limit) return limit;
  const wasRefused = REFUSALS.includes(trace.lastStatus ?? 0) && trace.steps.length > 0 && !OUT_OF_CREDIT.test(failure);
  if (wasRefused) return 'refused';
  throw new Halt(`The agent could not go on: ${failure}`);
}

async function attempt(
  task: ProvenTask,
  slot: Slot,
  workspace: Workspace,
  context: RunContext,
): Promise<Pick<Run, 'ending' | 'notes'> & { trace: Trace }> {
  const { design, budget, sandbox } = context;
  const trace = new Trace(workspace.project);
  const notes = new Set<string>();
  const limits = new AbortController();
  const signal = AbortSignal.any([context.signal, limits.signal]);

  function onCall(call: CallRecord): void {
    const costUsd = priceCall(call, LISTED)?.costUsd ?? 0;
    trace.noteCall(call, costUsd);
    budget.charge(costUsd);
    context.onCall(slot, costUsd);
  }

  const { dataDir } = workspace;
  const { saved } = dataPaths(dataDir);
  fs.mkdirSync(saved, { recursive: true });
  const policy = policyOf(slot.arm, workspace);
  const service = await startService({
    dataDir,
    port: 0,
    upstream: context.upstream,
    upstreamApiKey: context.apiKey,
    env: { ...context.env, HOME: dataDir, CLAUDE_CONFIG_DIR: dataDir },
    policyOverrides: () => policy,
    onCall,
    onIncident: ({ message }) => void notes.add(message),
  });
  const timer = setTimeout(() => limits.abort('time-limit'), RUN_SECONDS * 1000);
  let filter: CallFilter | undefined;
  try {
    filter = await openCallFilter({
      proxyUrl: service.proxyUrl,
      socket: path.join(dataDir, 'api'),
      budget,
      admit(messages, headers) {
        if (!headers['x-claude-code-agent-id']) trace.noteHistory(messages);
        if (trace.measures().calls >= design.maxCalls) limits.abort('call-limit');
        return !signal.aborted;
      },
      onOverBudget(usd) {
        const state = `${formatUsd(budget.spentUsd)} is spent, and the next call could cost up to ${formatUsd(usd)}`;
        limits.abort(
          new Halt(`Stopped before the cap of ${formatUsd(budget.capUsd)}: ${state}. Raise --max-usd to go on.`),
        );
      },
    });
    const assignment = {
      ...design,
      prompts: task.prompts,
      sessionId: randomUUID(),
      api: filter,
      workspace,
      sandbox,
      saved,
      signal,
    };
    const failure = await context.agent(assignment).then(
      () => undefined,
      (error) => messageOf(error).replaceAll(context.apiKey, '[key]'),
    );
    const ending = failure === undefined ? 'finished' : endingOf(failure, signal.reason, trace);
    return { trace, ending, notes: ending === 'refused' ? [failure ?? '', ...notes] : [...notes] };
  } finally {
    clearTimeout(timer);
    filter?.close();
    await service.close(0);
  }
}

export async function makeRun(task: ProvenTask, slot: Slot, context: RunContext): Promise<Run> {
  const startedAt = Date.now();
  const workspace = createWorkspace(task.start);
  try {
    const { trace, ending, notes } = await attempt(task, slot, workspace, context);
    // The run is paid for, so it is judged even if the experiment is being stopped.
    const verdict = await judge(task, workspace, context.sandbox);
    const place = { task: task.id, arm: slot.arm.id, repeat: slot.repeat };
    return {
      version: 1,
      ...place,
      ...verdict,
      ending,
      notes,
      ...trace.measures(),
      durationMs: Date.now() - startedAt,
      steps: trace.steps,
    };
  } finally {
    workspace.remove();
  }
}
