// Ports that stay free while a test has let go of them. One from `listen(0)` does not: the system may hand it to any
// other socket between a service's end and its restart.
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';

/** Below the range that Linux (from 32768) and macOS (from 49152) hand out by themselves. */
const [FIRST_PORT, LAST_PORT] = [20_000, 32_000];
const BLOCK_SIZE = 200;

let block: Promise<number> | undefined;
let handedOut = 0;

export async function unsharedPort(): Promise<number> {
  const start = await (block ??= claimBlock());
  for (let tried = 1; tried < BLOCK_SIZE; tried++) {
    const port = start + 1 + (handedOut++ % (BLOCK_SIZE - 1));
    const probe = await tryListening(port);
    if (!probe) continue;
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error(`Every port from ${start} to ${start + BLOCK_SIZE - 1} is in use.`);
}

/** A block belongs to the process that listens on its first port, so test files that run at once share none. */
async function claimBlock(): Promise<number> {
  for (let start = FIRST_PORT; start < LAST_PORT; start += BLOCK_SIZE) {
    if ((await tryListening(start))?.unref()) return start;
  }
  throw new Error(`No block of ports is free between ${FIRST_PORT} and ${LAST_PORT}.`);
}

async function tryListening(port: number): Promise<Server | undefined> {
  const server = createServer().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}
