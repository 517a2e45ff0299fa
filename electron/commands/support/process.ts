import type { ClientContext } from '../../clients/interfaces/connector.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For a client that is started as this command was. */
export function clientContext(dataDir: string): ClientContext {
  return { env: process.env, cwd: process.cwd(), dataDir };
}
