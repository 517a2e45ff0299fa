// What connecting would do now, worked out with nothing changed.
import type { SettingsChange } from '../../../../shared/api/connection.ts';
import { settingsSchema } from '../../../../shared/settings.ts';
import { isLoopbackPort, loopbackUrl } from '../../../base/loopback.ts';
import { UserError } from '../../../base/user-error.ts';
import { addEntries, type Edit, hasEntry } from './entries.ts';
import { nodeAt } from './json-text.ts';
import { claudeConfigDir, userSettingsFile } from '../locations.ts';
import type { WayIn } from '../../../../shared/ways-in.ts';
import { describeChanges, planEntries, planModEntries } from './plan.ts';
import { type ConnectionRecord, findRecord, withoutPlateau } from './record.ts';
import { otherConfigDirs, readRoute } from './route.ts';
import { BASE_URL, isAnthropic, type ClientContext, shownUrl, valueBefore, variableSources } from './routing.ts';
import { readSettingsFile, type SettingsFile, variablesIn, withPlace } from './file.ts';

export interface ConnectOptions {
  /** By default the way that is connected, or else the proxy. */
  via?: WayIn;
  port?: number;
  /** In place of the gateway that the settings or the environment name. */
  upstream?: string;
  /** By default, added on a first connection unless the user has one. */
  statusLine?: boolean;
}

export interface Proposal {
  via: WayIn;
  configDir: string;
  port: number;
  gateway: string | undefined;
  wasDirect: boolean;
  overridden: string | undefined;
  current: SettingsFile;
  /** The settings with none of our entries. */
  original: SettingsFile;
  previous: ConnectionRecord | undefined;
  text: string;
  edit: Edit;
  changes: SettingsChange[];
}

/** Throws a UserError where the settings cannot be edited. */
export function propose({ env, cwd, dataDir }: ClientContext, port: number, options: ConnectOptions = {}): Proposal {
  const configDir = claudeConfigDir(env);
  const current = readSettingsFile(userSettingsFile(configDir));
  const previous = findRecord(configDir, current, dataDir);
  const original = withoutPlateau(configDir, current, previous);
  const own = variablesIn(original.text);

  // Inside a connected session, the environment holds our own URL.
  const isOurs = (url: string): boolean => [port, previous?.port].some((each) => each && isLoopbackPort(url, each));
  const weaker = variableSources({ env, cwd }).filter(({ name }) => name === 'global' || name === 'environment');
  const named = [own, ...weaker.map(({ variables }) => variables)].map((variables) => variables[BASE_URL]);
  const displaced = named.find((url) => url && !isOurs(url));
  const overridden = options.upstream && displaced ? shownUrl(displaced) : previous?.overridden;
  const wasDirect = displaced ? isAnthropic(displaced) : (previous?.wasDirect ?? true);
  const url = options.upstream ?? displaced ?? previous?.gateway;
  const gateway = url && !isAnthropic(url) ? url : undefined;
  const via = options.via ?? previous?.via ?? 'proxy';
  if (gateway && via === 'proxy') checkGateway(gateway, options.upstream ? '--upstream' : BASE_URL);
  if (gateway && isLoopbackPort(gateway, port)) throw new UserError("The upstream cannot be Plateau's own address.");

  const ours = previous?.edit.entries.filter((entry) => hasEntry(current.text, entry)) ?? [];
  const inherited = Object.fromEntries(
    ours.map(({ path: [, name = ''], value }) => [name, valueBefore(name, String(value))]),
  );
  const wantsStatusLine =
    options.statusLine ?? (!previous || previous.via === 'mod' || ours.some(({ path }) => path[0] === 'statusLine'));
  const planned =
    via === 'mod'
      ? planModEntries(dataDir, { ...env, ...own })
      : planEntries({
          configDir,
          dataDir,
          proxyUrl: loopbackUrl(port),
          wasDirect,
          chosen: { ...env, ...inherited, ...own },
          statusLine: wantsStatusLine && !nodeAt(original.text, ['statusLine']),
        });
  const { text, edit } = withPlace(current.path, () => addEntries(original.text, planned));
  const missing = planned.filter((entry) => !hasEntry(current.text, entry));
  const changes = describeChanges(missing, edit);
  return { via, configDir, port, gateway, wasDirect, overridden, current, original, previous, text, edit, changes };
}

function checkGateway(url: string, source: string): void {
  const fault = settingsSchema.shape.upstream.safeParse(url).error?.issues[0];
  // The URL is not quoted, as it may hold a password.
  if (fault) throw new UserError(`Plateau cannot forward to the URL in ${source}. ${fault.message}.`);
}

/** One service has one port and one upstream, and must never send one account's key to another's gateway. */
export function checkSharing(dataDir: string, { configDir, port, gateway }: Proposal): void {
  const route = readRoute(dataDir);
  const [other] = otherConfigDirs(dataDir, configDir);
  if (!other || (route?.port === port && route.gateway === (gateway ?? null))) return;
  throw new UserError(
    `${other} is connected to this data folder with another port or upstream. Disconnect it, or give this connection its own --data-dir.`,
  );
}
