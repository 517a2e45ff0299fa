// What connecting would do now, worked out with nothing changed.
import { needsModForCaps } from './mod-obstacles.ts';
import type { ConnectOptions } from '../../interfaces/connector.ts';
import type { SettingsChange } from '../../../../shared/api/connection.ts';
import { isLoopbackPort } from '../../../base/loopback.ts';
import type { Entry } from '../../../edits/format.ts';
import { decodeJson } from '../../../edits/json/format.ts';
import { nodeAt } from '../../../edits/json/text.ts';
import { digestOf, type LayeredFile, standingEntries, withoutLayer } from '../../../edits/layers.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { type ConnectedSettings, holds, readConnected } from './connected.ts';
import { variablesIn } from './file.ts';
import { CONNECTION, type Connection, type ProxyConnection, wayOf } from './notes.ts';
import { describeChanges, planEntries } from './plan.ts';
import { BASE_URL, isAnthropic, type ClientContext, valueBefore, variableSources } from './routing.ts';
import { checkGateway, shownUrl } from '../../common/urls.ts';

export interface Proposal {
  configDir: string;
  /** The settings as they are, and the connection that they hold. */
  current: LayeredFile;
  previous: Connection | undefined;
  /** The settings with no connection, on which the entries are to be laid. */
  original: LayeredFile;
  connection: Connection;
  entries: Entry[];
  changes: SettingsChange[];
}

/** Throws a UserError where the settings cannot be edited. */
export function propose(context: ClientContext, port: number, options: ConnectOptions = {}): Proposal {
  const { env, dataDir } = context;
  const configDir = claudeConfigDir(env);
  const settings = readConnected(configDir, dataDir);
  const { file: current, connection: previous } = settings;
  const original = withoutLayer(current, CONNECTION);
  const { text } = decodeJson(original);
  const own = variablesIn(text);

  const via = options.via ?? (previous ? wayOf(previous) : 'proxy');
  const proxy = via === 'proxy' ? planProxy(context, port, options.upstream, own, previous?.proxy) : null;
  const mod =
    via === 'mod' || (options.modBesideProxy ?? (Boolean(previous?.proxy && previous.mod) || needsModForCaps(context)));
  const statusLine = options.statusLine ?? wantsStatusLine(settings);
  const entries = planEntries({
    configDir,
    dataDir,
    proxy,
    mod,
    chosen: { ...env, ...variablesBefore(current), ...own },
    statusLine: statusLine && !nodeAt(text, ['statusLine']),
  });
  const missing = entries.filter((entry) => !holds(current, entry));
  const changes = describeChanges(missing, original.format.add(original, entries).edit);
  const isSame = changes.length === 0 && previous && wayOf(previous) === via;
  const connectedAt = (isSame && previous.connectedAt) || Date.now();
  const settingsBefore = previous ? previous.settingsBefore : digestOf(current.bytes);
  const connection = { dataDir, proxy, mod, statusLine, connectedAt, settingsBefore };
  return { configDir, current, previous, original, connection, entries, changes };
}

/** A user who has deleted our status line by hand does not want it. */
export function wantsStatusLine({ file, connection }: ConnectedSettings): boolean {
  const ours = file.layers
    .filter(({ id }) => id === CONNECTION)
    .flatMap(({ edit }) => edit.entries.filter(({ path }) => path[0] === 'statusLine'));
  return (connection?.statusLine ?? true) && ours.every((entry) => holds(file, entry));
}

/** Inside a connected session the environment holds our own variables, which must not be taken for the user's. */
function variablesBefore(current: LayeredFile): Environment {
  const ours = standingEntries(current, CONNECTION).filter(({ path, member }) => path[0] === 'env' && !member);
  return Object.fromEntries(ours.map(({ path: [, name = ''], value }) => [name, valueBefore(name, String(value))]));
}

function planProxy(
  { env, cwd }: ClientContext,
  port: number,
  upstream: string | undefined,
  own: Environment,
  previous: ProxyConnection | null | undefined,
): ProxyConnection {
  // Inside a connected session, the environment holds our own URL.
  const isOurs = (url: string): boolean => [port, previous?.port].some((each) => each && isLoopbackPort(url, each));
  const weaker = variableSources({ env, cwd }).filter(({ name }) => name === 'global' || name === 'environment');
  const named = [own, ...weaker.map(({ variables }) => variables)].map((variables) => variables[BASE_URL]);
  const displaced = named.find((url) => url && !isOurs(url));
  const overridden = upstream && displaced ? shownUrl(displaced) : previous?.overridden;
  const wasDirect = displaced ? isAnthropic(displaced) : (previous?.wasDirect ?? true);
  const url = upstream ?? displaced ?? previous?.gateway;
  const gateway = url && !isAnthropic(url) ? url : null;
  if (gateway) checkGateway(gateway, upstream ? '--upstream' : BASE_URL, port);
  return { port, gateway, wasDirect, overridden };
}
