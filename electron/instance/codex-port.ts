// Codex has a port of its own, which the service opens only once it is asked to.
import { z } from 'zod';
import { DEFAULT_CLIENT } from '../../shared/clients.ts';
import { UserError } from '../base/user-error.ts';
import { ensureService, startDetached } from './detached.ts';
import { findService, type ServiceInfo } from './discovery.ts';
import { tellService } from './own-routes-client.ts';
import { readRoute } from './route.ts';

/** What the service's `listen` route answers. */
const listeningSchema = z.object({
  /** Missing where it does not listen for Codex. */
  port: z.number().optional(),
  /** Why the port that was asked for could not be opened. */
  problem: z.string().optional(),
  /** The upstream that the service was started with, which outranks the one that a connection names. */
  fixedUpstream: z.string().optional(),
});
export type Listening = z.infer<typeof listeningSchema>;

export interface ListenOptions {
  dataDir: string;
  /** 0 picks a free one. */
  port: number;
  /** Where the service listens for Codex already, that port will do. */
  anyPortIfListening?: boolean;
  /** The service's own port, if one has to be started. */
  servicePort?: number;
  env?: NodeJS.ProcessEnv;
}

/** Starts the service if it is down, and has it listen for Codex. */
export async function ensureListening(
  options: ListenOptions,
): Promise<{ service: ServiceInfo; port: number; fixedUpstream?: string }> {
  const { dataDir, env } = options;
  const start = { dataDir, env, port: options.servicePort, anyPortIfBusy: !readRoute(dataDir, DEFAULT_CLIENT) };
  let service = await ensureService(start);
  let answer = await ask(service, options.port);
  // A service of an earlier release has no such route.
  if (!answer && service.detached) {
    service = await startDetached({ ...start, takeOver: true });
    answer = await ask(service, options.port);
  }
  if (!answer) throw new UserError(`The running Plateau (${service.version}) does not serve Codex. Restart it.`);
  const { port, problem, fixedUpstream } = answer;
  if (!port) throw new UserError(`${problem}`);
  if (port !== options.port && !options.anyPortIfListening) {
    throw new UserError(
      `Plateau is listening for Codex on port ${port}, not ${options.port}. Stop it, then try again.`,
    );
  }
  return { service, port, fixedUpstream };
}

/** It starts no service, and opens no port. */
export async function askFixedUpstream(dataDir: string): Promise<string | undefined> {
  const service = await findService(dataDir);
  return service && (await ask(service))?.fixedUpstream;
}

async function ask(service: ServiceInfo, port?: number): Promise<Listening | undefined> {
  return tellService(service, `listen?port=${port ?? ''}`).then(
    (answer) => listeningSchema.parse(answer),
    () => undefined,
  );
}
