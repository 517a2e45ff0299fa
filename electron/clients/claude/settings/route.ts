// What a service must know to serve connected clients. A plain file, so that it outlives a damaged database:
// without it, calls meant for the user's gateway would go to Anthropic.
import fs from 'node:fs';
import { z } from 'zod';
import { dataPaths } from '../../../install/data-folder.ts';
import { readStored, writeStored } from '../../../base/files.ts';
import { userSettingsFile } from '../locations.ts';
import { readConnection } from './configuration.ts';
import { readVariables } from './file.ts';
import type { ProxyConnection } from './notes.ts';
import { isLoopbackPort } from '../../../base/loopback.ts';

const routeSchema = z.object({
  version: z.literal(1),
  /** The port that the clients' settings name. */
  port: z.number(),
  /** Where the clients' calls went before they were connected, unless to Anthropic. */
  gateway: z.string().nullable(),
  /** The Claude Code configuration folders that go through the proxy now. */
  configDirs: z.array(z.string()),
});
export type Route = z.infer<typeof routeSchema>;

export function readRoute(dataDir: string): Route | undefined {
  return readStored(dataPaths(dataDir).routeFile, routeSchema);
}

/** A route lasts only as long as some folder is connected. */
export function writeRoute(dataDir: string, route: Omit<Route, 'version'>): void {
  if (route.configDirs.length > 0) writeStored(dataPaths(dataDir).routeFile, { ...route, version: 1 });
  else fs.rmSync(dataPaths(dataDir).routeFile, { force: true });
}

export function joinRoute(
  dataDir: string,
  configDir: string,
  { port, gateway }: Pick<Route, 'port' | 'gateway'>,
): void {
  writeRoute(dataDir, { port, gateway, configDirs: [...otherConfigDirs(dataDir, configDir), configDir] });
}

/** Makes the route agree with what the folder's record says. As for any change to it, hold the `connectLock`. */
export function followConnection(dataDir: string, configDir: string): void {
  const proxy = proxyOf(dataDir, configDir);
  if (proxy) return joinRoute(dataDir, configDir, proxy);
  const route = readRoute(dataDir);
  if (route) writeRoute(dataDir, { ...route, configDirs: otherConfigDirs(dataDir, configDir) });
}

/** The other folders that go through this service, as with one for each account. */
export function otherConfigDirs(dataDir: string, configDir: string): string[] {
  return readRoute(dataDir)?.configDirs.filter((folder) => folder !== configDir && proxyOf(dataDir, folder)) ?? [];
}

function proxyOf(dataDir: string, configDir: string): ProxyConnection | null {
  const connection = readConnection(configDir);
  return connection?.dataDir === dataDir ? connection.proxy : null;
}

/** Whether a client started now would come to this folder's service. */
export function isRouted(dataDir: string): boolean {
  const route = readRoute(dataDir);
  const namesPort = (configDir: string): boolean =>
    isLoopbackPort(readVariables(userSettingsFile(configDir)).ANTHROPIC_BASE_URL ?? '', route?.port ?? 0);
  return route?.configDirs.some(namesPort) ?? false;
}
