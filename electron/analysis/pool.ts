// Shares files out among processes, so that an analysis uses several cores and can neither stall nor end the proxy.
import { totalmem } from 'node:os';
import { Tinypool } from 'tinypool';
import { workerPath } from '../install/installation.ts';
import type { Methods } from './use/method.ts';
import type { Task } from './process.ts';
import type { FileUse } from './use/transcript-use.ts';

/** How far other processes may run ahead of a slow file. It bounds the results that wait in memory. */
const MOST_FILES_AHEAD = 32;
/** Of each process. A file that needs more is skipped. */
const HEAP_MB = 1536;
/** All the heaps together may take half of the computer's memory. */
const MOST_PROCESSES = Math.max(1, Math.floor(totalmem() / 2 / (HEAP_MB * 2 ** 20)));
/** Tinypool's words for a process that crashed or was killed. */
const PROCESS_ENDED = 'Worker exited unexpectedly';

/** Each file's rows, in the order given. With methods, its conversations are replayed too. */
export async function* readInOrder<File extends { path: string }>(
  files: readonly File[],
  { methods, heapMb = HEAP_MB }: { methods?: Methods; heapMb?: number },
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<[File, FileUse]> {
  signal?.throwIfAborted();
  if (files.length === 0) return;
  // The pool replaces a process that ended only to keep its minimum.
  const size = Math.min(threads, files.length, MOST_PROCESSES);
  const pool = new Tinypool({
    filename: workerPath('analysis-process'),
    runtime: 'child_process',
    serialization: 'advanced',
    minThreads: size,
    maxThreads: size,
    execArgv: [],
    // In the app, the program that is started again is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  // It rejects every file that is left.
  const close = (): void => void pool.destroy().catch(() => {});
  pool.on('error', close);
  signal?.addEventListener('abort', close);

  async function run(file: File): Promise<[File, FileUse]> {
    try {
      signal?.throwIfAborted();
      const task: Task = { input: { path: file.path, methods }, heapMb };
      return [file, (await pool.run(task)) as FileUse];
    } catch (error) {
      // An error from another process arrives as a plain object.
      const { message } = error as { message?: string };
      if (message !== PROCESS_ENDED) throw new Error(message, { cause: error });
      return [file, { whySkipped: 'the process that read it ended unexpectedly' }];
    }
  }

  const pending: Promise<[File, FileUse]>[] = [];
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
