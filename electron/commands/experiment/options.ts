// The command's flags, and the design that they ask for.
import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { AGENT_NAMES, type AgentName, ARM_NAMES, type ArmName, type Design } from '../../../shared/experiment.ts';
import { readRoute } from '../../instance/route.ts';
import { isLoopbackPort } from '../../base/loopback.ts';
import { armsOf, type WorldBudget } from '../../analysis/experiment/plan.ts';
import { findTasks, loadTask, type Task, tierOf } from '../../lab/experiment/task.ts';
import { copiedFolder } from '../../install/installation.ts';
import { listingOf } from '../../core/cost/prices.ts';
import { ANTHROPIC_MODELS } from '../../models/anthropic.ts';
import { findService } from '../../instance/discovery.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { checkUpstream } from '../../instance/service-upstream.ts';
import { misuse } from '../../base/user-error.ts';
import { VERSION } from '../../install/version.ts';
import { yesOption } from '../support/confirm.ts';
import { dataDirOption, jsonOption, wholeNumber } from '../support/options.ts';

export interface Options {
  tier?: string[];
  task?: string[];
  tasksDir?: string;
  arms?: ArmName[];
  agent: AgentName;
  model: string;
  repeats: number;
  worldBudget?: WorldBudget[];
  hypothesis?: boolean;
  maxUsd?: number;
  maxCalls: number;
  commandSeconds: number;
  parallel: number;
  claude?: string;
  upstream?: string;
  mock?: boolean;
  sandbox: boolean;
  fresh?: boolean;
  dryRun?: boolean;
  checkTasks?: boolean;
  report?: string | true;
  html?: string;
  yes?: boolean;
  json?: boolean;
  dataDir: string;
}

export const DEFAULT_MAX_USD = 10;

/** A parser for values given with commas, or by repeating the flag. */
function listOf<Item>(parse: (text: string) => Item): (text: string, earlier?: Item[]) => Item[] {
  return (text, earlier = []) => [...earlier, ...text.split(',').map((item) => parse(item.trim()))];
}

function armName(text: string): ArmName {
  const name = ARM_NAMES.find((known) => known === text);
  if (!name) throw new InvalidArgumentError(`The arms are ${ARM_NAMES.join(', ')}.`);
  return name;
}

function worldBudget(text: string): WorldBudget {
  if (text === 'adaptive') return null;
  const [, digits, thousands, plus] = /^(\d{1,6})(k)?(\+)?$/i.exec(text) ?? [];
  if (!digits)
    throw new InvalidArgumentError('Give tokens (2000 or 2k), tokens that refetches may widen (2000+), or adaptive.');
  return { tokens: Number(digits) * (thousands ? 1000 : 1), adaptive: plus !== undefined };
}

function dollars(text: string): number {
  if (/^(\d{1,6}(\.\d*)?|\.\d+)$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give an amount above 0, such as 2.50.');
}

export function withOptions(command: Command): Command {
  return command
    .option(
      '--tier <tiers>',
      'only these tiers, such as T2,T3',
      listOf((tier) => tier.toUpperCase().replace(/^(?=\d)/, 'T')),
    )
    .option('--task <names>', 'only these tasks, such as t4_btree or btree', listOf(String))
    .option('--tasks-dir <folder>', 'your own tasks, in place of the built-in ones')
    .option('--arms <names>', `which arms to run (default: ${ARM_NAMES.join(',')})`, listOf(armName))
    .addOption(new Option('--agent <name>', 'a three-tool loop, or Claude Code').choices(AGENT_NAMES).default('loop'))
    .option('--model <id>', 'the model', 'claude-haiku-5-5')
    .option('--repeats <count>', 'runs of each task in each arm', wholeNumber(1, 100), 1)
    .option(
      '--world-budget <tokens>',
      'fixed (2000), widening (2000+) or adaptive; several make a sweep',
      listOf(worldBudget),
    )
    .option('--hypothesis', 'ask for a one-line hypothesis before each action, in every arm')
    .option(
      '--max-usd <dollars>',
      `stop before the experiment has cost this in all (default: ${DEFAULT_MAX_USD})`,
      dollars,
    )
    .option('--max-calls <count>', 'end a run after this many calls', wholeNumber(1, 10_000), 250)
    .option('--command-seconds <seconds>', "the limit on each of the agent's commands", wholeNumber(1, 3600), 120)
    .option('--parallel <count>', 'runs to make at once', wholeNumber(1, 16), 1)
    .option('--claude <path>', 'the Claude Code to run (default: the one on the PATH)')
    .option('--upstream <url>', "where calls go (default: ANTHROPIC_BASE_URL, or Anthropic's API)")
    .addOption(new Option('--mock', 'try it all on a scripted model, with no key and no cost').conflicts('upstream'))
    .option('--no-sandbox', "run the model's commands with all your rights")
    .option('--fresh', 'start anew, rather than resume the same experiment')
    .option('--dry-run', 'print the plan and its likely cost, and stop')
    .option('--check-tasks', "only prove each task's checks on its start and its solution")
    .option('--report [id]', 'only print the report of a stored experiment (default: the newest)')
    .option('--html <file>', 'write the HTML report here too')
    .addOption(yesOption())
    .addOption(jsonOption())
    .addOption(dataDirOption());
}

export function tasksFolder({ tasksDir }: Options): string {
  return tasksDir === undefined ? copiedFolder('tasks') : path.resolve(tasksDir);
}

export async function chosenTasks(options: Options): Promise<Task[]> {
  const folders = findTasks(tasksFolder(options));
  let ids = [...folders.keys()];
  const narrow = (what: string, wanted: string[] | undefined, namesOf: (id: string) => string[]): void => {
    const unknown = wanted?.find((name) => !ids.flatMap(namesOf).includes(name));
    if (unknown !== undefined)
      throw misuse(
        `There is no ${what} "${unknown}". Choose from: ${[...new Set(ids.map((id) => namesOf(id)[0]))].join(', ')}.`,
      );
    if (wanted) ids = ids.filter((id) => namesOf(id).some((name) => wanted.includes(name)));
  };
  narrow('tier', options.tier, (id) => [tierOf(id).toUpperCase()]);
  narrow('task', options.task, (id) => [id, id.replace(/^t\d+[_-]/i, '')]);
  return Promise.all([...folders].filter(([id]) => ids.includes(id)).map(([, folder]) => loadTask(folder)));
}

/** A key that came with a gateway's URL belongs to that gateway. Plateau's own URL would project every arm, so it is seen through. */
async function chosenUpstream({ upstream, dataDir }: Options, env: NodeJS.ProcessEnv): Promise<string> {
  const url = upstream ?? (env.ANTHROPIC_BASE_URL || DEFAULT_UPSTREAM);
  const route = readRoute(dataDir, 'claude');
  const ownPorts = [route?.port, (await findService(dataDir))?.port].filter((port) => port !== undefined);
  const chosen = ownPorts.some((port) => isLoopbackPort(url, port)) ? (route?.gateway ?? DEFAULT_UPSTREAM) : url;
  checkUpstream(chosen);
  return chosen;
}

export async function chosenDesign(options: Options, tasks: readonly Task[], env: NodeJS.ProcessEnv): Promise<Design> {
  const { agent, model, hypothesis = false, maxCalls, commandSeconds } = options;
  if (!listingOf(model, { listed: ANTHROPIC_MODELS, own: {} }))
    throw misuse(
      `${model} has no listed price, so the cap could not be kept. Choose from: ${Object.keys(ANTHROPIC_MODELS).join(', ')}.`,
    );
  const upstream = options.mock ? null : await chosenUpstream(options, env);
  const liveSource = upstream !== null && URL.parse(upstream)?.href === `${DEFAULT_UPSTREAM}/` ? 'anthropic' : 'other';
  return {
    plateauVersion: VERSION,
    source: options.mock ? 'mock' : liveSource,
    upstream,
    agent,
    model,
    hypothesis,
    maxCalls,
    commandSeconds,
    arms: armsOf(options.arms ?? ARM_NAMES, options.worldBudget ?? [null]),
    tasks: tasks.map(({ id, tier, digest }) => ({ id, tier, digest })),
  };
}
