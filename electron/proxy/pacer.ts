// Runs the engine's long computations in slices, between which every stream moves on.
import type { Work } from '../core/work.ts';

const SLICE_MS = 3;

interface Job {
  /** Jobs with the same key run one after another. */
  key: string | null;
  work: Work<void>;
}

export class Pacer {
  readonly #sliceMs: number;
  /** Served one at a time, so that only one holds its working memory. */
  readonly #waiting: Job[] = [];

  constructor(sliceMs = SLICE_MS) {
    this.#sliceMs = sliceMs;
  }

  /** Work that fits in a slice, as an ordinary call's does, ends before this returns. */
  run(key: string | null, work: Work<void>): void {
    const isBehindAnother = key !== null && this.#waiting.some((job) => job.key === key);
    if (!isBehindAnother && this.#endsInSlice(work)) return;
    if (this.#waiting.push({ key, work }) === 1) setImmediate(() => this.#resume());
  }

  #resume(): void {
    const [first] = this.#waiting;
    try {
      if (first && this.#endsInSlice(first.work)) this.#waiting.shift();
    } finally {
      if (this.#waiting.length > 0) setImmediate(() => this.#resume());
    }
  }

  #endsInSlice(work: Work<void>): boolean {
    const deadline = performance.now() + this.#sliceMs;
    while (!work.next().done) if (performance.now() >= deadline) return false;
    return true;
  }
}
