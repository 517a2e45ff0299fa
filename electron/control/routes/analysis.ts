import { byClient } from '../../../shared/report/past-work.ts';
import { foldersToAnalyze } from '../../analysis/transcripts/find.ts';
import { isAbsolute, join } from 'node:path';
import {
  ANALYZED_STRATEGIES,
  type Analysis,
  type AnalysisRun,
  type AnalysisStatus,
  analysisApi,
  USUAL_STRATEGIES,
} from '../../../shared/api/analysis.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { BackgroundAnalysis } from '../../analysis/background.ts';
import { type PastPrompt, seedPrompts } from '../../accounting/forecasts/learning.ts';
import { readCurrency } from '../../accounting/payment.ts';
import { type Methods, readMethods } from '../../analysis/use/method.ts';
import { readReport, storeReport } from '../../store/reports.ts';
import type { Db } from '../../store/store.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

/** The limits' sizes move a little with each window, and change no decision. */
function basisOf(analysis: Analysis, methods: Methods): string {
  const own = byClient(analysis).map(({ client }) => methods[client]);
  return own.map(({ policy, plan }) => JSON.stringify([policy, policy.currency === 'plan' && plan.weights])).join();
}

/** Today's settings and prices, with the strategies and currencies of that analysis. */
function methodsLike(db: Db, analysis: Analysis): Methods {
  const parts = byClient(analysis);
  return readMethods(db, analysis.strategies, (id) => parts.find(({ client }) => client === id)?.currency ?? 'list');
}

export function analysisRoutes({ store, events, env, now, stopping, onErase }: ControlContext): Handler[] {
  const analysis = new BackgroundAnalysis({
    now,
    onChange: () => events.publish('analysis'),
    onReport: (report, methods) =>
      store.writeOrDefer((db) => storeReport(db, { report, basis: basisOf(report.analysis, methods) })),
  });
  let folders: string[] | undefined;

  stopping.addEventListener('abort', () => analysis.cancel());
  onErase((sessionIds) => {
    if (!sessionIds) analysis.forget();
  });

  function lastReport(db: Db): AnalysisStatus['report'] {
    const stored = readReport(db);
    if (!stored) return null;
    const isStale = stored.basis !== basisOf(stored.report.analysis, methodsLike(db, stored.report.analysis));
    // Only the stored one is ever shown, since deleting reaches that.
    return { ...stored.report, isStale };
  }

  function teach(prompts: readonly PastPrompt[]): void {
    store.write((db) => {
      const [seeded, stored] = [seedPrompts(db, prompts, now()), readReport(db)];
      if (stored) storeReport(db, { ...stored, report: { ...stored.report, seeded } });
    });
    events.publish('forecasts');
    events.publish('analysis');
  }

  /** A report names its folders in one line, which the user may also type. */
  function foldersIn(line: string): string[] {
    return line.split(/,\s+(?=[/~])/).map(fullPath);
  }

  function fullPath(typed: string): string {
    const path = env.HOME && /^~(\/|$)/.test(typed) ? join(env.HOME, typed.slice(1)) : typed;
    if (!isAbsolute(path)) throw new ApiError(400, "Give the folder's full path, starting with / or ~.");
    return path;
  }

  return [
    handle(analysisApi.status, () => {
      const report = store.read(lastReport);
      const finished: AnalysisRun = report ? { state: 'done', ...report } : { state: 'idle' };
      const run = analysis.run.state === 'done' ? finished : analysis.run;
      return { folder: folders?.join(', ') ?? report?.folder ?? foldersToAnalyze(env).join(', '), run, report };
    }),
    handle(analysisApi.start, (input) => {
      folders = input.folder === undefined ? foldersToAnalyze(env) : foldersIn(input.folder);
      const strategies = input.withConstant ? ANALYZED_STRATEGIES : USUAL_STRATEGIES;
      analysis.start(
        folders,
        store.read((db) => readMethods(db, strategies, (client) => input.currency ?? readCurrency(db, env, client))),
      );
    }),
    handle(analysisApi.cancel, () => analysis.cancel()),
    handle(analysisApi.seed, () => {
      if (analysis.prompts) return teach(analysis.prompts);
      // After a restart only the report is left, so its transcripts are read again.
      const report = store.read(readReport)?.report;
      if (!report) throw new ApiError(409, 'There is no finished analysis to learn from. Run one first.');
      analysis.start(
        foldersIn(report.folder),
        store.read((db) => methodsLike(db, report.analysis)),
        teach,
      );
    }),
  ];
}
