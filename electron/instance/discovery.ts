// How other processes find the service that runs on a data folder.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { askHealth, type Health, sign } from './own-routes-client.ts';
import { dataPaths } from '../install/data-folder.ts';
import { readStored, writeStored } from '../base/files.ts';
import { loopbackUrl } from '../base/loopback.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { ControlAddress } from '../../shared/api/client.ts';

/** It outlives its service, so that the next one keeps the token and the control port, and open pages keep working. */
const serviceFileSchema = z.object({
  version: z.literal(1),
  pid: z.number(),
  port: z.int().min(1).max(65_535),
  controlPort: z.int().min(1).max(65_535),
  token: z.string().min(32),
  /** Where the mod reaches the control API. */
  socket: z.string().optional(),
});
export type ServiceFile = z.infer<typeof serviceFileSchema>;

/** A running service, as other processes find it. */
export interface ServiceInfo {
  pid: number;
  version: string;
  host: Health['host'];
  passThrough: boolean;
  /** Plateau started it in the background, and no terminal waits for it. */
  detached: boolean;
  port: number;
  /** By client, the ports that it listens on. The default client's is `port`. */
  ports: Partial<Record<ClientId, number>>;
  /** The clients that have called it outside a `plateau run`. */
  callers: readonly string[];
  /** What ANTHROPIC_BASE_URL is set to. No trailing slash. */
  proxyUrl: string;
  /** The origin of the control API and the UI. It and the token outlast a restart, where the port is still free. */
  controlUrl: string;
  token: string;
}

export function controlAddress({ controlUrl, token }: Pick<ServiceInfo, 'controlUrl' | 'token'>): ControlAddress {
  return { url: controlUrl, token };
}

export function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

export function readServiceFile(dataDir: string): ServiceFile | undefined {
  return readStored(dataPaths(dataDir).serviceFile, serviceFileSchema);
}

export function writeServiceFile(dataDir: string, file: ServiceFile): void {
  writeStored(dataPaths(dataDir).serviceFile, file);
}

/** The service that answers for this folder just now, if one does. */
export async function findService(dataDir: string): Promise<ServiceInfo | undefined> {
  const file = readServiceFile(dataDir);
  if (!file) return undefined;
  const challenge = newSecret();
  const health = await askHealth(file.port, challenge);
  if (health?.proof !== sign(file.token, 'health', challenge)) return undefined;
  const { pid, version, host, passThrough, detached, ports = {}, callers = [] } = health;
  const urls = { proxyUrl: loopbackUrl(file.port), controlUrl: loopbackUrl(file.controlPort) };
  return { pid, version, host, passThrough, detached, ports, callers, port: file.port, token: file.token, ...urls };
}
