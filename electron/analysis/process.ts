// What each process of the pool runs. The work itself is on a thread, which as a rule ends with an error at its heap's
// limit. A process always aborts there, and macOS then tells the user that Plateau has crashed.
import { Tinypool } from 'tinypool';
import { codeOf } from '../base/user-error.ts';
import { workerPath } from '../install/installation.ts';
import type { FileUse } from './use/transcript-use.ts';

export interface Task {
  input: object;
  heapMb: number;
}

/** Left to itself, V8 lets garbage pile up to several times a transcript's size. */
const YOUNG_GENERATION_MB = 24;

let thread: Tinypool | undefined;

process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));

export default async function runTask({ input, heapMb }: Task): Promise<unknown> {
  // The pool replaces a thread that ran out of memory only to keep its minimum.
  thread ??= new Tinypool({
    filename: workerPath('analysis-worker'),
    minThreads: 1,
    maxThreads: 1,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: heapMb },
  });
  try {
    return await thread.run(input);
  } catch (error) {
    if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return { whySkipped: 'it needs too much memory' } satisfies FileUse;
  }
}
