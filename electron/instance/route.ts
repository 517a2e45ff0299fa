// What a service must know to serve a connected client. A plain file, so that it outlives a damaged database:
// without it, calls meant for the user's gateway would go to the provider.
import fs from 'node:fs';
import { z } from 'zod';
import type { ClientId } from '../../shared/clients.ts';
import { readStored, writeStored } from '../base/files.ts';
import { dataPaths } from '../install/data-folder.ts';

const routeSchema = z.object({
  version: z.literal(1),
  /** The port that the client's settings name. */
  port: z.number(),
  /** Where the client's calls went before it was connected, unless to its provider. */
  gateway: z.string().nullable(),
  /** The client's configuration folders that go through the proxy now. */
  configDirs: z.array(z.string()),
});
export type Route = z.infer<typeof routeSchema>;

export function routeFile(dataDir: string, client: ClientId): string {
  const paths = dataPaths(dataDir);
  return { claude: paths.routeFile, codex: paths.codexRouteFile }[client];
}

export function readRoute(dataDir: string, client: ClientId): Route | undefined {
  return readStored(routeFile(dataDir, client), routeSchema);
}

/** A route lasts only as long as some folder is connected. */
export function writeRoute(dataDir: string, client: ClientId, route: Omit<Route, 'version'>): void {
  if (route.configDirs.length > 0) writeStored(routeFile(dataDir, client), { ...route, version: 1 });
  else fs.rmSync(routeFile(dataDir, client), { force: true });
}
