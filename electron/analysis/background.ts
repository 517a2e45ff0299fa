// The service's one analysis at a time. Its result is kept in memory only.
import type { AnalysisRun } from '../../shared/api/analysis.ts';
import type { PastPrompt } from '../accounting/forecasts/learning.ts';
import { messageOf } from '../base/user-error.ts';
import { analyze } from './analyze.ts';
import type { Method } from './measure.ts';

export class BackgroundAnalysis {
  run: AnalysisRun = { state: 'idle' };
  readonly #onChange: () => void;
  #stop = new AbortController();
  #prompts: PastPrompt[] = [];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** It takes the place of one that is under way. */
  start(paths: readonly string[], method: Method): void {
    this.reset();
    const { signal } = this.#stop;
    const update = (run: AnalysisRun, prompts: PastPrompt[] = []): void => {
      if (!signal.aborted) this.#set(run, prompts);
    };
    update({ state: 'running', progress: { files: 0, totalFiles: 0, share: 0 } });
    analyze(paths, method, {
      signal,
      spareCores: 1,
      onProgress: (progress) => update({ state: 'running', progress }),
    }).then(
      ({ analysis, prompts }) => update({ state: 'done', analysis, prompts: prompts.length, seeded: null }, prompts),
      (error: unknown) => update({ state: 'failed', message: messageOf(error) }),
    );
  }

  /** Ends the work, and forgets its result. */
  reset(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#set({ state: 'idle' }, []);
  }

  /** False where there is no result to seed from. `store` answers with how many prompts it took. */
  seed(store: (prompts: readonly PastPrompt[]) => number): boolean {
    if (this.run.state !== 'done') return false;
    this.#set({ ...this.run, seeded: store(this.#prompts) }, this.#prompts);
    return true;
  }

  #set(run: AnalysisRun, prompts: PastPrompt[]): void {
    this.run = run;
    this.#prompts = prompts;
    this.#onChange();
  }
}
