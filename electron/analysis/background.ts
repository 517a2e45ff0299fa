// The service's one analysis at a time.
import type { AnalysisRun, Report } from '../../shared/api/analysis.ts';
import type { PastPrompt } from '../accounting/forecasts/learning.ts';
import { messageOf } from '../base/user-error.ts';
import { analyze } from './analyze.ts';
import type { Methods } from './use/method.ts';

export interface AnalysisHost {
  now(): number;
  onChange(): void;
  /** For a finished one, to keep. */
  onReport(report: Report, methods: Methods): void;
}

export class BackgroundAnalysis {
  run: AnalysisRun = { state: 'idle' };
  readonly #host: AnalysisHost;
  #stop = new AbortController();
  /** Those of the last finished one. Until the user teaches them, they are kept in memory only. */
  prompts: readonly PastPrompt[] | undefined;

  constructor(host: AnalysisHost) {
    this.#host = host;
  }

  /** It takes the place of one that is under way. `use` is given its prompts once its report is kept. */
  start(folders: readonly string[], methods: Methods, use?: (prompts: readonly PastPrompt[]) => void): void {
    this.cancel();
    const { signal } = this.#stop;
    const update = (run: AnalysisRun): void => {
      if (!signal.aborted) this.#set(run);
    };
    update({ state: 'running', progress: { files: 0, totalFiles: 0, share: 0 } });
    analyze(folders, methods, {
      signal,
      spareCores: 1,
      onProgress: (progress) => update({ state: 'running', progress }),
    })
      .then(({ analysis, prompts }) => {
        signal.throwIfAborted();
        const folder = folders.join(', ');
        const report = { analysis, prompts: prompts.length, seeded: null, folder, madeAt: this.#host.now() };
        this.prompts = prompts;
        this.#host.onReport(report, methods);
        use?.(prompts);
        update({ state: 'done', ...report });
      })
      .catch((error: unknown) => update({ state: 'failed', message: messageOf(error) }));
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#set({ state: 'idle' });
  }

  forget(): void {
    this.prompts = undefined;
    this.cancel();
  }

  #set(run: AnalysisRun): void {
    this.run = run;
    this.#host.onChange();
  }
}
