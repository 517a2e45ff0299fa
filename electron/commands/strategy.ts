import { type Command, Option } from 'commander';
import type { Caller } from '../../shared/api/client.ts';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { projectsApi, settingsApi } from '../../shared/api/settings.ts';
import { describeSwitchedOff, readOpenSessions } from './support/leaving.ts';
import { type Choice, DEFAULT_SETTINGS, SOURCE_DESCRIPTIONS } from '../../shared/settings.ts';
import { type Level, LEVELS, STRATEGIES, STRATEGY_DESCRIPTIONS } from '../../shared/strategies.ts';
import { askServeStrategy, withSteering } from './support/steering.ts';
import { misuse } from '../base/user-error.ts';
import { findSessionId, projectFolder } from './support/lookup.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { plainText } from './support/table.ts';

const INHERIT = 'inherit';

interface Options {
  dataDir: string;
  json?: boolean;
  project?: string;
  default?: boolean;
  level?: Level | typeof INHERIT;
  pause?: boolean;
  resume?: boolean;
}

interface Outcome {
  data: unknown;
  lines: string[];
  /** Set where the command was about one session. */
  session?: Session;
}

const HELP = `
Strategies:
${STRATEGIES.map((name) => `  ${name.padEnd(10)}${STRATEGY_DESCRIPTIONS[name]}`).join('\n')}
  ${INHERIT.padEnd(10)}Drop the choice, and follow the project or the default

Examples:
  plateau strategy                          show the default and each project's choice
  plateau strategy 3f2a                     show what is in force for a session, and why
  plateau strategy 3f2a off                 from that session's next call
  plateau strategy --project . compress     for this folder and those inside it
  plateau strategy --default auto --level careful`;

export function register(program: Command): void {
  program
    .command('strategy')
    .description('show or choose the strategy of a session, of a project, or the default')
    .argument('[session]', "a session's id, or its start; leave it out with --project and --default")
    .argument('[name]', 'the strategy to choose')
    .option('--project <folder>', 'choose for sessions started in this folder', projectFolder)
    .addOption(new Option('--default', 'choose for all other sessions').conflicts('project'))
    .addOption(new Option('--level <level>', 'how readily auto makes a checkpoint').choices([...LEVELS, INHERIT]))
    .addOption(new Option('--pause', 'run every session as off, and keep the choices').conflicts(['project', 'resume']))
    .addOption(new Option('--resume', 'end the pause').conflicts('project'))
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .addHelpText('after', HELP)
    .action(async (first: string | undefined, second: string | undefined, options: Options) => {
      const words = [first, second].filter((word) => word !== undefined);
      const { data, lines, session } = await withSteering(options.dataDir, plan(words, options));
      const affected = session
        ? [session]
        : await readOpenSessions(options.dataDir, await askServeStrategy(options.dataDir));
      const prices = describeSwitchedOff(affected).map((line) => plainText(line));
      if (!options.json) return console.log([...lines.map((line) => plainText(line)), ...prices].join('\n'));
      printJson(data);
      if (prices.length > 0) console.error(prices.join('\n'));
    });
}

function plan(words: string[], options: Options): (api: Caller) => Promise<Outcome> {
  const { project, dataDir } = options;
  const session = project || options.default ? undefined : words[0];
  const names = words.slice(session === undefined ? 0 : 1);
  if (names.length > 1) throw misuse('With --project or --default, give only the name of a strategy.');
  const choice = { strategy: parseStrategy(names[0]), level: options.level === INHERIT ? null : options.level };
  if (project) return (api) => steerProject(api, project, choice);
  if (session === undefined) return (api) => steerDefault(api, choice, options);
  if (options.pause || options.resume)
    throw misuse('--pause and --resume hold for every session. Leave the session out.');
  if (names.length === 0 && STRATEGIES.some((name) => name === session)) {
    throw misuse(`Say what "${session}" is for: put a session's id before it, or add --project or --default.`);
  }
  return async (api) => steerSession(api, await findSessionId(dataDir, session), choice);
}

function parseStrategy(name: string | undefined): Choice['strategy'] | undefined {
  if (name === undefined) return undefined;
  const strategy = name === INHERIT ? null : STRATEGIES.find((known) => known === name);
  if (strategy !== undefined) return strategy;
  throw misuse(`There is no strategy "${plainText(name, 40)}". Choose from ${[...STRATEGIES, INHERIT].join(', ')}.`);
}

async function steerSession(api: Caller, sessionId: string, choice: Partial<Choice>): Promise<Outcome> {
  const session = await api.call(sessionsApi.choose, { sessionId, ...choice });
  const { strategy, level, source } = session.inForce;
  const lines = [`${sessionId} runs as ${strategy} (${level}) from its next call: ${SOURCE_DESCRIPTIONS[source]}.`];
  if (source === 'paused') lines.push('`plateau strategy --resume` ends the pause.');
  return { data: { id: sessionId, ...session.inForce, choice: session.choice }, lines, session };
}

async function steerProject(api: Caller, project: string, change: Partial<Choice>): Promise<Outcome> {
  const choice = await api.call(projectsApi.choose, { project, ...change });
  return { data: { project, ...choice }, lines: [describeProject(project, choice)] };
}

async function steerDefault(api: Caller, choice: Partial<Choice>, options: Options): Promise<Outcome> {
  const { strategy, level, paused } = await api.call(settingsApi.update, {
    strategy: choice.strategy === null ? DEFAULT_SETTINGS.strategy : choice.strategy,
    level: choice.level === null ? DEFAULT_SETTINGS.level : choice.level,
    paused: options.resume ? false : options.pause,
  });
  const serveStrategy = await askServeStrategy(options.dataDir);
  const chosen = (await api.call(projectsApi.list)).filter(({ choice }) => choice.strategy ?? choice.level);
  return {
    data: {
      strategy,
      level,
      paused,
      serveStrategy,
      projects: chosen.map(({ project, choice }) => ({ project, ...choice })),
    },
    lines: [
      ...(paused ? ['Paused: every session runs as off until `plateau strategy --resume`.'] : []),
      `Default: ${strategy} (${level})`,
      ...(serveStrategy ? [`The running service was started with ${serveStrategy} in its place.`] : []),
      ...chosen.map(({ project, choice }) => describeProject(project, choice)),
    ],
  };
}

function describeProject(project: string, { strategy, level }: Choice): string {
  return `${project}: ${strategy ?? 'no strategy of its own'}${level ? ` (${level})` : ''}`;
}
