// A thread that measures the files that it is sent, one at a time.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { type Method, measureFile } from './measure.ts';

if (parentPort) {
  for await (const [path] of on(parentPort, 'message')) {
    parentPort.postMessage(await measureFile(String(path), workerData as Method));
  }
}
