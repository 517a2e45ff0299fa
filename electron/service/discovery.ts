// How other processes find the service that runs on a data folder.
import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { askHealth } from './own-routes-client.ts';
import { dataPaths, OWNER_ONLY_FILE } from './paths.ts';
import type { ServiceInfo } from './types.ts';

/** It outlives its service, so that the next one keeps the token and the control port, and open pages keep working. */
const serviceFileSchema = z.object({
  format: z.literal(1),
  /** New for each start. It tells this folder's service from another that has the port now. */
  instance: z.string(),
  port: z.int().min(1).max(65_535),
  controlPort: z.int().min(1).max(65_535),
  token: z.string().min(32),
});
export type ServiceFile = z.infer<typeof serviceFileSchema>;

export function loopbackUrl(port: number): string {
  return `http://127.0.0.1:${port}`;
}

export function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

export function readServiceFile(dataDir: string): ServiceFile | undefined {
  try {
    return serviceFileSchema.parse(JSON.parse(readFileSync(dataPaths(dataDir).serviceFile, 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeServiceFile(dataDir: string, file: ServiceFile): void {
  const path = dataPaths(dataDir).serviceFile;
  writeFileSync(`${path}.new`, JSON.stringify(file), { mode: OWNER_ONLY_FILE });
  renameSync(`${path}.new`, path);
}

/** The service that answers for this folder just now, if one does. */
export async function findService(dataDir: string): Promise<ServiceInfo | undefined> {
  const file = readServiceFile(dataDir);
  const health = file && (await askHealth(file.port));
  if (!file || health?.instance !== file.instance) return undefined;
  const { pid, version, host, passThrough } = health;
  const urls = { proxyUrl: loopbackUrl(file.port), controlUrl: loopbackUrl(file.controlPort) };
  return { pid, version, host, passThrough, port: file.port, token: file.token, ...urls };
}
