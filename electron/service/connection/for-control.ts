import { DEFAULT_CLIENT } from '../../../shared/clients.ts';
import type { Environment } from '../../clients/interfaces/connector.ts';
import { CLIENTS } from '../../clients/registry.ts';
import type { Connection } from '../../control/support/connection.ts';
import { connect, connectionStatus, listClients, serviceContext } from './connections.ts';
import { diagnose } from './diagnose.ts';
import { uninstall } from './uninstall.ts';

export function createConnection(dataDir: string, env: Environment): Connection {
  const context = serviceContext(env, dataDir);
  return {
    clients: () => listClients(context),
    status: (wish) => connectionStatus(context, wish),
    async connect(wish) {
      await connect(context, { via: 'proxy', ...wish });
      return connectionStatus(context, { client: wish?.client });
    },
    // The service stays, for the page that asked.
    disconnect: (client = DEFAULT_CLIENT) => CLIENTS[client].connector.disconnect(context),
    diagnose: (client) => diagnose(context, client),
    uninstall: () => uninstall(context),
  };
}
