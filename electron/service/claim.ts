// One service at a time: taking a data folder, and a port, from whatever has them.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Lock, tryLock } from '../store/lock.ts';
import { findService, type ServiceInfo } from '../instance/discovery.ts';
import type { Listener } from './listener.ts';
import {
  askHealth,
  describePortHolder,
  type Handover,
  handoverSchema,
  tellService,
} from '../instance/own-routes-client.ts';
import { dataPaths } from '../install/data-folder.ts';
import type { ServiceOptions } from './types.ts';
import { codeOf, EXIT_CODES, messageOf, UserError } from '../base/user-error.ts';

const CLAIM_WITHIN_MS = 10_000;
const RETRY_MS = 25;

export interface Claim {
  /** Undefined in a folder that cannot be written to, where only the port keeps a second service out. */
  lock: Lock | undefined;
  predecessor?: { port: number; handover: Handover };
}

export async function claimFolder(options: ServiceOptions): Promise<Claim> {
  const { dataDir } = options;
  let predecessor: Claim['predecessor'];
  for (const deadline = performance.now() + CLAIM_WITHIN_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    const running = await findService(dataDir);
    if (running) predecessor = (await takeOver(running, options)) ?? predecessor;
    try {
      const lock = tryLock(dataPaths(dataDir).lock);
      if (lock) return { lock, predecessor };
    } catch {
      // The store meets the same fault, and tells the user.
      return { lock: undefined, predecessor };
    }
  }
  throw new UserError(`Another Plateau holds ${dataDir} but does not answer. End it, or use another --data-dir.`);
}

function mayTakeOver(
  running: Pick<ServiceInfo, 'host' | 'passThrough'>,
  { takeOver, host, passThrough }: Pick<ServiceOptions, 'takeOver' | 'host' | 'passThrough'>,
): boolean {
  return takeOver === true || (host === 'app' && running.host !== 'app') || (running.passThrough && !passThrough);
}

async function takeOver(running: ServiceInfo, options: ServiceOptions): Promise<Claim['predecessor']> {
  if (!mayTakeOver(running, options)) {
    const which = running.host === 'app' ? 'The Plateau app' : 'Plateau';
    throw new UserError(
      `${which} is already running on ${running.proxyUrl} (process ${running.pid}). Use that one, or replace it with --take-over.`,
      { exitCode: EXIT_CODES.alreadyRunning },
    );
  }
  try {
    return { port: running.port, handover: handoverSchema.parse(await tellService(running, 'release')) };
  } catch {
    // It was stopping anyway, or the next round asks again.
    return undefined;
  }
}

export async function claimPort(listener: Listener, port: number, anyIfBusy = false, flag = '--port'): Promise<void> {
  try {
    await listener.listen(port);
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') {
      throw new UserError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another with ${flag}.`);
    }
    const health = await askHealth(port);
    if (health?.orphaned) {
      await tellService({ port }, 'release');
      return claimPort(listener, port, anyIfBusy, flag);
    }
    if (anyIfBusy) return listener.listen(0);
    throw new UserError(
      `Port ${port} is in use by ${describePortHolder(health)}. Stop it, or choose another port with ${flag}.`,
    );
  }
}
