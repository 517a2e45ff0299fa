// What connecting would do now, worked out with nothing changed.
import type { SettingsChange } from '../../../../shared/api/connection.ts';
import { isFree } from '../../../base/loopback.ts';
import { UserError } from '../../../base/user-error.ts';
import { digestOf, type LayeredFile, withLayer, withoutLayer } from '../../../edits/layers.ts';
import { DEFAULT_CODEX_PORT } from '../../../install/addresses.ts';
import { findService } from '../../../instance/discovery.ts';
import { checkGateway, shownUrl } from '../../common/urls.ts';
import type { ClientContext } from '../../interfaces/connector.ts';
import { CLIENT, CONNECTION, type Connection, readConnection, routes } from '../settings/configuration.ts';
import { type ConnectedFiles, holds, readConnected } from '../settings/connected.ts';
import { hookEntry, namesAnyPort, type PlannedEntry, urlEntry } from '../settings/entries.ts';
import { BASE_URL, fileLevel, type Level, settingOf, settingsLevels } from '../settings/levels.ts';
import { codexHome } from '../settings/locations.ts';
import { planExemptions } from '../settings/variables.ts';

const PORT_CHOICES = Array.from({ length: 20 }, (_, index) => DEFAULT_CODEX_PORT + index);

export interface Proposal {
  home: string;
  current: ConnectedFiles;
  /** Codex's settings as they would be without Plateau. */
  levels: Level[];
  connection: Connection;
  /** Each file as it is, and as it is to be. */
  writes: [from: LayeredFile, to: LayeredFile][];
  changes: SettingsChange[];
}

/** Throws a UserError where the settings cannot be edited. `upstream` replaces the user's own base URL. */
export function propose({ env, dataDir }: ClientContext, port: number, upstream?: string): Proposal {
  const home = codexHome(env);
  const current = readConnected(home, dataDir);
  const previous = current.connection;
  const levels = levelsWithoutPlateau(home, current);
  const own = settingOf(levels, BASE_URL);
  const displaced = own && !namesAnyPort(own.value, [port, previous?.port]) ? own.value : undefined;
  // Connecting again keeps an earlier --upstream, unless the user has since written a URL over Plateau's.
  const stands = previous && holds(current.config, urlEntry(previous.port));
  const gateway = upstream ?? (stands ? previous.gateway : undefined) ?? displaced ?? null;
  if (gateway) checkGateway(gateway, upstream ? '--upstream' : BASE_URL, port);

  const exemptions = planExemptions(env);
  const planned: [LayeredFile, PlannedEntry[]][] = [
    [current.config, [urlEntry(port)]],
    [current.hooks, [hookEntry(home)]],
    ...(exemptions ? [exemptions] : []),
  ];
  const changes = planned
    .flatMap(([file, entries]) => entries.filter((entry) => !holds(file, entry)))
    .map(({ path, shown, reason }) => {
      const replaces = path[0] === BASE_URL && displaced ? shownUrl(displaced) : null;
      return { key: path.join('.'), value: shown, replaces, reason };
    });
  const connection: Connection = {
    dataDir,
    port,
    gateway,
    connectedAt: (changes.length === 0 && previous?.connectedAt) || Date.now(),
    settingsBefore: previous ? previous.settingsBefore : digestOf(current.config.bytes),
  };
  const label = { id: CONNECTION, note: connection };
  const writes = planned.map(([file, entries]): Proposal['writes'][number] => [
    file,
    withLayer(withoutLayer(file, CONNECTION), label, entries),
  ]);
  return { home, current, levels, connection, writes, changes };
}

export function levelsWithoutPlateau(home: string, { config }: ConnectedFiles, ofLaunch: Level[] = []): Level[] {
  const bytes = withoutLayer(config, CONNECTION).bytes ?? Buffer.alloc(0);
  return settingsLevels(home, { ofLaunch, user: fileLevel('user', config.path, bytes) });
}

/** The port on which the running service listens for Codex, or the one in use before, or the first free one. */
export async function choosePort({ env, dataDir }: ClientContext, wanted?: number): Promise<number> {
  const listening = (await findService(dataDir))?.ports[CLIENT];
  if (listening && wanted && wanted !== listening) {
    throw new UserError(`Plateau is listening for Codex on port ${listening}. Stop it first, or leave out --port.`);
  }
  const connection = readConnection(codexHome(env));
  const known = wanted ?? listening ?? (connection?.dataDir === dataDir ? connection : routes.read(dataDir))?.port;
  if (known) return known;
  for (const port of PORT_CHOICES) if (await isFree(port)) return port;
  return DEFAULT_CODEX_PORT;
}
