// Shares files out among worker threads, so that an analysis uses several cores and stalls no stream.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerPath } from '../install/installation.ts';
import { codeOf } from '../base/user-error.ts';
import type { MeasuredFile, Method } from './measure.ts';

/** How far other threads may run ahead of a slow file. It bounds the results that wait in memory. */
const MOST_FILES_AHEAD = 32;
/** Left to itself, V8 lets garbage pile up to several times a transcript's size. A file that needs more is skipped. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1536 };

/** Each file's result, in the order given. */
export async function* measureInOrder<File extends { path: string }>(
  files: readonly File[],
  method: Method,
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<[File, MeasuredFile]> {
  const pool = new Pool(method, threads, signal);
  const pending: Promise<[File, MeasuredFile]>[] = [];
  try {
    for (const file of files) {
      const result = pool.measure(file.path).then((measured): [File, MeasuredFile] => [file, measured]);
      // Its failure is met when its turn comes, or not at all once an earlier one has ended the work.
      result.catch(() => {});
      pending.push(result);
      if (pending.length === MOST_FILES_AHEAD) yield* pending.splice(0, 1);
    }
    yield* pending;
  } finally {
    pool.close();
  }
}

class Pool {
  readonly #method: Method;
  readonly #signal: AbortSignal | undefined;
  readonly #workers = new Set<Worker>();
  /** A place for each thread that is free. Undefined until its worker has been started. */
  readonly #free: (Worker | undefined)[];
  readonly #waiting: ((worker: Worker | undefined) => void)[] = [];
  #closed = false;

  constructor(method: Method, threads: number, signal: AbortSignal | undefined) {
    this.#method = method;
    this.#signal = signal;
    this.#free = Array.from({ length: threads }, () => undefined);
  }

  async measure(path: string): Promise<MeasuredFile> {
    let worker =
      this.#free.length > 0
        ? this.#free.pop()
        : await new Promise<Worker | undefined>((take) => this.#waiting.push(take));
    try {
      if (this.#closed) throw new Error('The analysis has ended.');
      worker ??= this.#start();
      worker.postMessage(path);
      const [measured] = await once(worker, 'message', { signal: this.#signal });
      return measured as MeasuredFile;
    } catch (error) {
      worker = undefined;
      if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return { whySkipped: 'replaying it needs too much memory' };
      throw error;
    } finally {
      const next = this.#waiting.shift();
      if (next) next(worker);
      else this.#free.push(worker);
    }
  }

  close(): void {
    this.#closed = true;
    for (const worker of this.#workers) void worker.terminate();
  }

  #start(): Worker {
    const worker = new Worker(workerPath('analysis-worker'), { workerData: this.#method, resourceLimits: HEAP });
    this.#workers.add(worker);
    return worker;
  }
}
