// The connection as it stands, on the port that connecting would use.
import type { ConnectionStatus } from '../../../../shared/api/connection.ts';
import { isFree } from '../../../base/loopback.ts';
import { UserError } from '../../../base/user-error.ts';
import { claudeConfigDir } from '../locations.ts';
import type { ConnectOptions } from '../../interfaces/connector.ts';
import { readConnection } from '../settings/configuration.ts';
import { routes } from '../settings/route.ts';
import type { ClientContext } from '../settings/routing.ts';
import { settingsStatus } from '../settings/status.ts';
import { DEFAULT_PORT } from '../../../install/addresses.ts';
import { findService } from '../../../instance/discovery.ts';

const PORT_CHOICES = Array.from({ length: 20 }, (_, index) => DEFAULT_PORT + index);

export async function connectionStatus(
  context: ClientContext,
  options: ConnectOptions = {},
): Promise<ConnectionStatus> {
  return settingsStatus(context, await choosePort(context, options.port), options);
}

/** The running service's port, or the one in use before, or the first free one. */
export async function choosePort({ env, dataDir }: ClientContext, wanted?: number): Promise<number> {
  const running = await findService(dataDir);
  if (running && wanted && wanted !== running.port) {
    throw new UserError(`Plateau is running on port ${running.port}. Stop it first, or leave out --port.`);
  }
  const connection = readConnection(claudeConfigDir(env));
  const own = connection?.dataDir === dataDir ? connection.proxy : null;
  const known = wanted ?? running?.port ?? (own ?? routes.read(dataDir))?.port;
  if (known) return known;
  for (const port of PORT_CHOICES) if (await isFree(port)) return port;
  return DEFAULT_PORT;
}
