import type { Check, Diagnosis } from '../../../shared/api/connection.ts';
import type { ClientId } from '../../../shared/clients.ts';
import type { Verdict } from '../../clients/common/verdict.ts';
import type { ClientContext } from '../../clients/interfaces/connector.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { findService } from '../../instance/discovery.ts';
import { clientsMeant } from './connections.ts';
import { checkDatabase, checkPort } from './service-checks.ts';
import { checkUpstream } from './upstream-check.ts';

/** It starts no service. */
export async function diagnose(context: ClientContext, named?: ClientId): Promise<Diagnosis> {
  const { env, dataDir } = context;
  let database: Promise<Verdict> | undefined;

  async function checksOf(client: ClientId): Promise<Check[]> {
    const checks = await CLIENTS[client].connector.diagnose(context, {
      port: async (status) => checkPort(status, await findService(dataDir)),
      upstream: (url, path) => checkUpstream({ client, url, path }, env, dataDir),
      database: () => (database ??= checkDatabase(dataDir)),
    });
    return checks.map((check) => ({ ...check, client }));
  }

  const checks = (await Promise.all(clientsMeant(context, named).map(checksOf))).flat();
  return { healthy: checks.every((check) => check.status !== 'failed'), checks };
}
