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
import { CLIENTS } from '../../clients/registry.ts';
import { seedPrompts } from '../../accounting/forecasts/learning.ts';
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

export function analysisRoutes({ store, events, env, now, stopping, onErase }: ControlContext): Handler[] {
  const analysis = new BackgroundAnalysis({
    now,
    onChange: () => events.publish('analysis'),
    // Its prompts are not stored, so after a restart there is nothing to teach the predictor.
    onReport: (report, methods) =>
      store.writeOrDefer((db) =>
        storeReport(db, { report: { ...report, prompts: 0 }, basis: basisOf(report.analysis, methods) }),
      ),
  });
  let folders: string[] | undefined;

  stopping.addEventListener('abort', () => analysis.cancel());
  onErase((sessionIds) => {
    if (!sessionIds) analysis.forget();
  });

  function lastReport(db: Db): AnalysisStatus['report'] {
    const stored = readReport(db);
    if (!stored) return null;
    const parts = byClient(stored.report.analysis);
    const methods = readMethods(db, [], (id) => parts.find(({ client }) => client === id)?.currency ?? 'list');
    const isStale = stored.basis !== basisOf(stored.report.analysis, methods);
    // Only the stored one is ever shown, since deleting reaches that. The one in memory knows what is left to teach.
    const { prompts, seeded } = analysis.report ?? stored.report;
    return { ...stored.report, prompts, seeded, isStale };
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
      folders = input.folder?.split(/,\s+(?=[/~])/).map(fullPath) ?? foldersToAnalyze(env);
      const strategies = input.withConstant ? ANALYZED_STRATEGIES : USUAL_STRATEGIES;
      analysis.start(
        folders,
        store.read((db) => readMethods(db, strategies, (client) => input.currency ?? readCurrency(db, env, client))),
      );
    }),
    handle(analysisApi.cancel, () => analysis.cancel()),
    handle(analysisApi.seed, () => {
      if (!analysis.seed((prompts) => store.write((db) => seedPrompts(db, prompts, now())))) {
        throw new ApiError(409, 'There is no finished analysis to learn from. Run one first.');
      }
      events.publish('forecasts');
    }),
  ];
}
