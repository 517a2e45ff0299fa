import { isDeepStrictEqual } from 'node:util';
import { type AdviceId, adviceApi } from '../../../shared/api/advice.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { type Consultation, consult } from '../../analysis/advice/advise.ts';
import type { KnownFiles } from '../../analysis/survey.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { applyAdvice, type PreviewedAdvice, undoAdvice } from '../../clients/claude/settings/applied.ts';
import { outdatedPreview } from '../../edits/change.ts';
import { trialApi } from '../../../shared/api/trial.ts';
import { readTrial } from '../../analysis/trial/summary.ts';
import { readCostModel, readCurrency } from '../../accounting/payment.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function adviceRoutes({ store, events, env, now, status, stopping, onErase }: ControlContext): Handler[] {
  const known: KnownFiles = new Map();
  const folders = { configDir: claudeConfigDir(env), dataDir: store.dataDir };
  /** By piece and project. One stays once it is applied, so that a second click cannot bring another change. */
  const previews = new Map<string, PreviewedAdvice>();
  /** The report that the page shows. */
  let shown: { project: string | null; consultation: Consultation } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  onErase(() => (shown = undefined));

  /** One at a time, so that the second finds the transcripts read. */
  function consultAnew(project: string | null): Promise<Consultation> {
    const done = last.then(async () => {
      const costs = store.read((db) => readCostModel(db, readCurrency(db, env)));
      const consultation = await consult({ env, ledger: store, known, costs, now: now(), project, signal: stopping });
      shown = { project, consultation };
      return consultation;
    });
    last = done.catch(() => undefined);
    return done;
  }

  async function consultationFor(project: string | null): Promise<Consultation> {
    // The demo has a home of its own, but its projects' paths might be someone's real folders.
    if (status().demo && project !== null) throw new ApiError(409, "The demo does not change a project's settings.");
    return shown?.project === project ? shown.consultation : consultAnew(project);
  }

  async function preview(id: AdviceId, project: string | null): Promise<PreviewedAdvice> {
    const previewed = (await consultationFor(project)).preview(id);
    previews.set(`${id} ${project}`, previewed);
    return previewed;
  }

  return [
    handle(trialApi.summary, () => store.read((db) => readTrial(db, now()))),
    handle(adviceApi.report, async ({ project }) => (await consultAnew(project)).report),
    handle(adviceApi.preview, async ({ id, project }) => (await preview(id, project)).shown),
    handle(adviceApi.apply, async ({ id, project, change }) => {
      const previewed = previews.get(`${id} ${project}`) ?? (await preview(id, project));
      if (change && !isDeepStrictEqual(change, previewed.shown)) throw outdatedPreview(previewed.change.path);
      await applyAdvice(folders, previewed, now());
      shown = undefined;
      events.publish('advice');
    }),
    handle(adviceApi.undo, async ({ id, project }) => {
      await undoAdvice(folders.configDir, id, project);
      previews.delete(`${id} ${project}`);
      shown = undefined;
      events.publish('advice');
    }),
  ];
}
