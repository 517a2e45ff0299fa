/** Runs one at a time, so answers cannot arrive out of order. Any number of asks during a run make one more run. */
export function oneAtATime(run: () => Promise<void>): () => void {
  let running = false;
  let askedAgain = false;
  const ask = (): void => {
    askedAgain = running;
    if (running) return;
    running = true;
    void run().finally(() => {
      running = false;
      if (askedAgain) ask();
    });
  };
  return ask;
}
