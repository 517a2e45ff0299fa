import { isAbsolute, join } from 'node:path';
import {
  ANALYZED_STRATEGIES,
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
import { type Method, readMethod } from '../../analysis/use/method.ts';
import { readReport, storeReport } from '../../store/reports.ts';
import type { Db } from '../../store/store.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

/** The limits' sizes move a little with each window, and change no decision. */
function basisOf({ policy, plan }: Method): string {
  return JSON.stringify([policy, policy.currency === 'plan' && plan.weights]);
}

export function analysisRoutes({ store, events, env, now, stopping, onErase }: ControlContext): Handler[] {
  const analysis = new BackgroundAnalysis({
    now,
    onChange: () => events.publish('analysis'),
    // Its prompts are not stored, so after a restart there is nothing to teach the predictor.
    onReport: (report, method) =>
      store.writeOrDefer((db) => storeReport(db, { report: { ...report, prompts: 0 }, basis: basisOf(method) })),
  });
  let folder: string | undefined;
  const ownFolder = CLIENTS.claude.transcripts?.foldersOf(env)[0] ?? '';

  stopping.addEventListener('abort', () => analysis.cancel());
  onErase((sessionIds) => {
    if (!sessionIds) analysis.forget();
  });

  function lastReport(db: Db): AnalysisStatus['report'] {
    const stored = readReport(db);
    if (!stored) return null;
    const isStale = stored.basis !== basisOf(readMethod(db, [], stored.report.analysis.currency));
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
      return { folder: folder ?? report?.folder ?? ownFolder, run, report };
    }),
    handle(analysisApi.start, (input) => {
      folder = input.folder === undefined ? ownFolder : fullPath(input.folder);
      const strategies = input.withConstant ? ANALYZED_STRATEGIES : USUAL_STRATEGIES;
      analysis.start(
        folder,
        store.read((db) => readMethod(db, strategies, input.currency ?? readCurrency(db, env))),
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
