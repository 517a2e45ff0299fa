// Reading the system's certificates blocks its thread, on some Macs for over a minute, so another thread does it.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

const READ = `process.getBuiltinModule('worker_threads').parentPort.postMessage(process.getBuiltinModule('tls').getCACertificates('system'))`;
const PATIENCE_MS = 3000;

let reading: Promise<string[]> | undefined;

function readInThread(): Promise<string[]> {
  const worker = new Worker(READ, { eval: true });
  const read = once(worker, 'message').then(
    ([certificates]) => certificates as string[],
    () => [],
  );
  worker.unref();
  return read;
}

/** Empty while they are slow to come: most upstreams need none of them, and a link that fails is opened again. */
export async function systemCertificates(): Promise<string[]> {
  reading ??= readInThread();
  const waited = new AbortController();
  return Promise.race([reading, sleep(PATIENCE_MS, [], { signal: waited.signal })]).finally(() => waited.abort());
}
