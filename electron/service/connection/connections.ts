// Connecting, for any client. Each edits its own settings, and all share one service.
import type { ConnectionStatus, Disconnection, FoundClient } from '../../../shared/api/connection.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../../shared/clients.ts';
import type { ClientContext, ConnectOptions, Environment } from '../../clients/interfaces/connector.ts';
import { ALL_CLIENTS, CLIENTS } from '../../clients/registry.ts';
import { whileLocked } from '../../edits/lock.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { stopService } from '../../instance/detached.ts';
import { findService } from '../../instance/discovery.ts';

export type Wish = ConnectOptions & { client?: ClientId };

/** The service belongs to no project. */
export function serviceContext(env: Environment, dataDir: string): ClientContext {
  return { env, cwd: env.HOME ?? '/', dataDir };
}

/** Those that the user has, so that nobody meets a client that they do not use. Where none is found, the default. */
export function usersClients(context: ClientContext): ClientId[] {
  const found = ALL_CLIENTS.filter(
    ({ connector }) => connector.presence(context).found || connector.connectedTo(context.env),
  );
  return found.length > 0 ? found.map(({ id }) => id) : [DEFAULT_CLIENT];
}

/** What a command means where it names no client: those that are connected, or else all that the user has. */
export function clientsMeant(context: ClientContext, named?: ClientId): ClientId[] {
  if (named) return [named];
  const connected = ALL_CLIENTS.filter(({ connector }) => connector.connectedTo(context.env));
  return connected.length > 0 ? connected.map(({ id }) => id) : usersClients(context);
}

export function listClients(context: ClientContext): Promise<FoundClient[]> {
  const describe = async (client: ClientId): Promise<FoundClient> => {
    const { connector } = CLIENTS[client];
    return { client, ...connector.presence(context), status: await connector.status(context) };
  };
  return Promise.all(usersClients(context).map(describe));
}

export function connectionStatus(context: ClientContext, wish: Wish = {}): Promise<ConnectionStatus> {
  return CLIENTS[wish.client ?? DEFAULT_CLIENT].connector.status(context, wish);
}

export async function connect(context: ClientContext, wish: Wish = {}): Promise<void> {
  const { dataDir } = context;
  const wasRunning = await findService(dataDir);
  try {
    await CLIENTS[wish.client ?? DEFAULT_CLIENT].connector.connect(context, wish);
  } catch (error) {
    // Under the lock, since another command may be connecting to the same new service.
    if (!wasRunning && (await findService(dataDir))) {
      await whileLocked(dataPaths(dataDir).connectLock, () => releaseService(dataDir));
    }
    throw error;
  }
}

/** Restores the client's settings, and lets a service that ran only for them end. */
export async function disconnect(context: ClientContext, client: ClientId = DEFAULT_CLIENT): Promise<Disconnection> {
  const { connector } = CLIENTS[client];
  const connectedTo = connector.connectedTo(context.env) ?? context.dataDir;
  const disconnection = await connector.disconnect(context);
  // A session that is still open may go on calling. The service waits for it, then ends by itself.
  if (disconnection.outcome !== 'not-connected' && disconnection.runningClients === 0) {
    await releaseService(connectedTo);
  }
  return disconnection;
}

/** Stops a background service that no settings need any more. The app and `plateau serve` run on. */
async function releaseService(dataDir: string): Promise<void> {
  const service = await findService(dataDir);
  const loadsMod = ALL_CLIENTS.some(({ connector }) => connector.mod?.isLoaded(dataDir));
  if (!service?.detached || isRouted(dataDir) || loadsMod || (await wouldStrandSessions(dataDir))) return;
  await stopService(dataDir);
}

/** Whether a session that is open would fail if the service ended, whatever its settings now say. */
export async function wouldStrandSessions(dataDir: string): Promise<boolean> {
  const counts = await Promise.all(ALL_CLIENTS.map(async ({ connector }) => connector.strandedSessions?.(dataDir)));
  return counts.some(Boolean);
}

/** Whether any client that started now would come to this folder's service. */
export function isRouted(dataDir: string): boolean {
  return ALL_CLIENTS.some(({ connector }) => connector.isRouted(dataDir));
}

/** When the service starts, Plateau may have been moved or updated since the user connected. */
export async function refreshConnections(
  env: Environment,
  dataDir: string,
  onFault: (error: unknown) => void,
): Promise<void> {
  await Promise.all(ALL_CLIENTS.map(({ connector }) => connector.refresh(serviceContext(env, dataDir), onFault)));
}
