/**
 * A computation that yields wherever it may be paused, so that a long one need not hold up the streams. Where it
 * yields a promise, it goes on once that has settled.
 */
export type Work<T> = Generator<Promise<unknown> | void, T, void>;

/** For work that waits for nothing. */
export function withoutPause<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** `await`, inside work. */
export function* awaited<T>(promise: Promise<T>): Work<T> {
  const settled: PromiseSettledResult<T>[] = [];
  yield Promise.allSettled([promise]).then((results) => settled.push(...results));
  const [result] = settled;
  if (!result) throw new Error('work that waits was run without a pause');
  if (result.status === 'rejected') throw result.reason;
  return result.value;
}
