// The settings that send a Claude Code client through Plateau, and the base URL that they displace.
import { quote } from 'shell-quote';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { exemptLoopback, NO_PROXY, type RoutingVariable } from '../../common/no-proxy.ts';
import { claudeConfigDir, connectionFiles, type Environment } from '../locations.ts';
import { type Launch, readLevel, type SettingsLevel, settingsLevels } from './levels.ts';
import { routes } from './route.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { readVariables, variablesOf } from './file.ts';

export const BASE_URL = 'ANTHROPIC_BASE_URL';

const HINT_HEADERS: RoutingVariable = {
  name: 'CLAUDE_CODE_GATEWAY_HINT_HEADERS',
  value: '1',
  reason: 'Lets Plateau tell your conversation from subagents, compaction and side calls',
};

const DIRECT_FEATURES: RoutingVariable[] = [
  { name: 'ENABLE_TOOL_SEARCH', value: 'true', reason: 'Keeps MCP tools out of the context until they are needed' },
  {
    name: 'CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING',
    value: '1',
    reason: 'Keeps long tool inputs streaming as they are written',
  },
];

/** All that goes with the base URL, given the variables that the user has set. */
export function routingVariables(wasDirect: boolean, chosen: Environment): RoutingVariable[] {
  return [...restoringVariables(wasDirect, chosen), ...exemptingVariables(chosen)];
}

export function exemptingVariables(chosen: Environment): RoutingVariable[] {
  return exemptLoopback(chosen, ['HTTPS_PROXY', 'HTTP_PROXY']);
}

/** What the user had in a variable before `routingVariables` gave it this value. */
export function valueBefore(name: string, value: string): string | undefined {
  return NO_PROXY.includes(name) ? value.replace(/,?127\.0\.0\.1$/, '') : undefined;
}

/**
 * The variables that turn on again what a custom base URL turns off. One that the user has set is left to them.
 * Behind their own gateway the features were off already, and it may not understand them.
 */
function restoringVariables(wasDirect: boolean, chosen: Environment): RoutingVariable[] {
  const wanted = wasDirect ? [HINT_HEADERS, ...DIRECT_FEATURES] : [HINT_HEADERS];
  return wanted.filter(({ name }) => chosen[name] === undefined);
}

/** `plateau run` also knows the levels of settings that its client is limited to. */
export type ClientContext = Launch & { dataDir: string };

/** Meters move, and a cache expires, while a session is idle. */
export const STATUS_REFRESH_SECONDS = 60;

export interface SessionSettings {
  env: Record<string, string>;
  statusLine?: { type: 'command'; command: string; refreshInterval: number };
}

/**
 * The value for the client's `--settings`, which outranks the user's files, as the environment does not. With the
 * command that runs Plateau, a user who has no status line gets Plateau's.
 */
export function sessionSettings(
  proxyUrl: string,
  context: ClientContext,
  plateau?: readonly string[],
): SessionSettings {
  const variables = routingVariables(!configuredGateway(context), clientVariables(context));
  const hasStatusLine = settingsLevels(context).some((level) => readLevel(level).statusLine);
  const command = plateau && !hasStatusLine && quote([...plateau, 'statusline', '--data-dir', context.dataDir]);
  return {
    env: { [BASE_URL]: proxyUrl, ...Object.fromEntries(variables.map(({ name, value }) => [name, value])) },
    ...(command && { statusLine: { type: 'command', command, refreshInterval: STATUS_REFRESH_SECONDS } }),
  };
}

/** The base URL that a client started here would use without Plateau, unless that is Anthropic's own. */
export function configuredGateway(context: ClientContext): string | undefined {
  const url = ownBaseUrl(context) ?? routes.read(context.dataDir)?.gateway;
  return url && !isAnthropic(url) ? url : undefined;
}

/** Where this launch is meant to go, looking past Plateau's entry. Undefined if it names no place of its own. */
export function ownBaseUrl(context: ClientContext): string | undefined {
  const route = routes.read(context.dataDir);
  const named = variableSources(context).flatMap(({ variables }) => variables[BASE_URL] ?? []);
  const isPlateau = (url: string): boolean =>
    route !== undefined && URL.parse(url)?.href === `${loopbackUrl(route.port)}/`;
  const [strongest] = named;
  // An empty value hides the weaker ones.
  if (strongest === undefined || !isPlateau(strongest)) return strongest === '' ? DEFAULT_UPSTREAM : strongest;
  // The URL that Plateau's entry replaced outranked the weaker ones too.
  if (displacedSetting(claudeConfigDir(context.env))) return undefined;
  return named.find((url) => url && !isPlateau(url));
}

/** The base URL in the user's settings before connecting. */
function displacedSetting(configDir: string): string | undefined {
  return readVariables(connectionFiles(configDir).backup)[BASE_URL] || undefined;
}

export interface VariableSource {
  name: SettingsLevel['name'] | 'environment';
  file: string | undefined;
  variables: Environment;
}

/** Each place where a client's variables are set, strongest first. */
export function variableSources(launch: Launch): VariableSource[] {
  const files = settingsLevels(launch).map((level) => ({ ...level, variables: variablesOf(readLevel(level).env) }));
  return [...files, { name: 'environment', file: undefined, variables: launch.env }];
}

/** The variables as a client started here would have them. */
export function clientVariables(context: ClientContext): Environment {
  const weakestFirst = variableSources(context).toReversed();
  return Object.assign({}, ...weakestFirst.map(({ variables }) => variables));
}

export function isAnthropic(url: string): boolean {
  return URL.parse(url)?.href === `${DEFAULT_UPSTREAM}/`;
}
