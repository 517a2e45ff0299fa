// Shares files out among worker threads, so that an analysis uses several cores and stalls no stream.
import { Tinypool } from 'tinypool';
import { workerPath } from '../install/installation.ts';
import { codeOf } from '../base/user-error.ts';
import type { MeasuredFile } from './measure.ts';
import type { Method } from './method.ts';

interface Skipped {
  whySkipped: string;
}

/** How far other threads may run ahead of a slow file. It bounds the results that wait in memory. */
const MOST_FILES_AHEAD = 32;
/** Left to itself, V8 lets garbage pile up to several times a transcript's size. A file that needs more is skipped. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1536 };

export function measureInOrder<File extends { path: string }>(
  files: readonly File[],
  method: Method,
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<[File, MeasuredFile]> {
  return runInOrder<File, MeasuredFile>(files, { name: 'measure', method }, threads, signal);
}

/** Each file's result, in the order given. The job's `name` is that of a function in worker.ts. */
export async function* runInOrder<File extends { path: string }, Result>(
  files: readonly File[],
  { name, method }: { name: string; method?: Method },
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<[File, Result | Skipped]> {
  signal?.throwIfAborted();
  if (files.length === 0) return;
  // The pool replaces a thread that ran out of memory only to keep its minimum.
  const size = Math.min(threads, files.length);
  const filename = workerPath('analysis-worker');
  const pool = new Tinypool({ filename, minThreads: size, maxThreads: size, resourceLimits: HEAP });
  // It rejects every file that is left.
  const close = (): void => void pool.destroy().catch(() => {});
  pool.on('error', close);
  signal?.addEventListener('abort', close);

  async function run(file: File): Promise<[File, Result | Skipped]> {
    try {
      signal?.throwIfAborted();
      return [file, (await pool.run({ path: file.path, method }, { name })) as Result];
    } catch (error) {
      if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return [file, { whySkipped: 'it needs too much memory' }];
    }
  }

  const pending: Promise<[File, Result | Skipped]>[] = [];
  try {
    for (const file of files) {
      const result = run(file);
      // Its failure is met when its turn comes, or not at all once an earlier one has ended the work.
      result.catch(() => {});
      pending.push(result);
      if (pending.length === MOST_FILES_AHEAD) yield* pending.splice(0, 1);
    }
    yield* pending;
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
