// What a service must know to serve connected clients. A plain file, so that it outlives a damaged database:
// without it, calls meant for the user's gateway would go to Anthropic.
import path from 'node:path';
import { z } from 'zod';
import { readStored, writeStored } from './stored-file.ts';

const Route = z.object({
  version: z.literal(1),
  /** The port that the clients' settings name. */
  port: z.number(),
  /** The base URL that the user had set before connecting. */
  gateway: z.string().nullable(),
  /** The Claude Code configuration folders that are connected now. */
  configDirs: z.array(z.string()),
});
export type Route = z.infer<typeof Route>;

export function readRoute(dataDir: string): Route | undefined {
  return readStored(routeFile(dataDir), Route);
}

export function writeRoute(dataDir: string, route: Omit<Route, 'version'>): void {
  writeStored(routeFile(dataDir), { version: 1, ...route });
}

export function routeFile(dataDir: string): string {
  return path.join(dataDir, 'route.json');
}
