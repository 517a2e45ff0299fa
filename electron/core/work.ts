/** A computation that yields wherever it may be paused, so that a long one need not hold up the streams. */
export type Work<T> = Generator<void, T, void>;

export function withoutPause<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
