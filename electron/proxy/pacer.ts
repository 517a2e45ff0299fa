// Runs the engine's long computations in slices, between which every stream moves on.
import type { Work } from '../core/work.ts';

const SLICE_MS = 3;

interface Job {
  /** Jobs with the same key run one after another. */
  key: string | null;
  work: Work<void>;
  /** For a promise that it yielded. */
  isWaiting: boolean;
}

export class Pacer {
  readonly #sliceMs: number;
  /** The first that can run is served to its end, so that few hold their working memory at once. */
  readonly #jobs: Job[] = [];
  #isScheduled = false;

  constructor(sliceMs = SLICE_MS) {
    this.#sliceMs = sliceMs;
  }

  /** Work that fits in a slice, as an ordinary call's does, ends before this returns. */
  run(key: string | null, work: Work<void>): void {
    const job = { key, work, isWaiting: false };
    this.#jobs.push(job);
    if (this.#canRun(job)) this.#runSlice(job);
  }

  #canRun(job: Job): boolean {
    return !job.isWaiting && (job.key === null || this.#jobs.find(({ key }) => key === job.key) === job);
  }

  #schedule(): void {
    if (this.#isScheduled || this.#jobs.length === 0) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      const next = this.#jobs.find((job) => this.#canRun(job));
      if (next) this.#runSlice(next);
    });
  }

  #runSlice(job: Job): void {
    // Work that throws has ended too.
    let hasEnded = true;
    try {
      hasEnded = this.#endsInSlice(job);
    } finally {
      if (hasEnded) this.#jobs.splice(this.#jobs.indexOf(job), 1);
      this.#schedule();
    }
  }

  #endsInSlice(job: Job): boolean {
    const deadline = performance.now() + this.#sliceMs;
    for (;;) {
      const { done, value } = job.work.next();
      if (done) return true;
      if (value) this.#wait(job, value);
      if (value || performance.now() >= deadline) return false;
    }
  }

  #wait(job: Job, promise: Promise<unknown>): void {
    job.isWaiting = true;
    void promise.finally(() => {
      job.isWaiting = false;
      this.#schedule();
    });
  }
}
