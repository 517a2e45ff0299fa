// A client other than the default one has a port of its own, which the service opens only once that client needs it.
import { z } from 'zod';
import { CLIENT_NAMES, type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { UserError } from '../base/user-error.ts';
import { ensureService, startDetached } from './detached.ts';
import { findService, type ServiceInfo } from './discovery.ts';
import { tellService } from './own-routes-client.ts';
import { readRoute } from './route.ts';

/** What the service's `listen` route answers. */
const listeningSchema = z.object({
  /** Missing where it does not listen for that client. */
  port: z.number().optional(),
  /** Why the port that was asked for could not be opened. */
  problem: z.string().optional(),
  /** The upstream that the service was started with, which outranks the one that a connection names. */
  fixedUpstream: z.string().optional(),
});
export type Listening = z.infer<typeof listeningSchema>;

export interface ListenOptions {
  client: ClientId;
  dataDir: string;
  /** 0 picks a free one. */
  port: number;
  /** Where the service listens for this client already, that port will do. */
  anyPortIfListening?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** Starts the service if it is down, and has it listen for the client. */
export async function ensureListening(
  options: ListenOptions,
): Promise<{ service: ServiceInfo; port: number; fixedUpstream?: string }> {
  const { client, dataDir, env } = options;
  const { name } = CLIENT_NAMES[client];
  const start = { dataDir, env, anyPortIfBusy: !readRoute(dataDir, DEFAULT_CLIENT) };
  let service = await ensureService(start);
  let answer = await ask(service, client, options.port);
  // A service of an earlier release has no such route.
  if (!answer && service.detached) {
    service = await startDetached({ ...start, takeOver: true });
    answer = await ask(service, client, options.port);
  }
  if (!answer) throw new UserError(`The running Plateau (${service.version}) does not serve ${name}. Restart it.`);
  const { port, problem, fixedUpstream } = answer;
  if (!port) throw new UserError(`${problem}`);
  if (port !== options.port && !options.anyPortIfListening) {
    throw new UserError(
      `Plateau is listening for ${name} on port ${port}, not ${options.port}. Stop it, then try again.`,
    );
  }
  return { service, port, fixedUpstream };
}

/** It starts no service, and opens no port. */
export async function askFixedUpstream(dataDir: string, client: ClientId): Promise<string | undefined> {
  const service = await findService(dataDir);
  return service && (await ask(service, client))?.fixedUpstream;
}

async function ask(service: ServiceInfo, client: ClientId, port?: number): Promise<Listening | undefined> {
  const query = new URLSearchParams({ client, ...(port !== undefined && { port: String(port) }) });
  return tellService(service, `listen?${query}`).then(
    (answer) => listeningSchema.parse(answer),
    () => undefined,
  );
}
