import { isDeepStrictEqual } from 'node:util';
import { type AdviceId, adviceApi } from '../../../shared/api/advice.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { trialApi } from '../../../shared/api/trial.ts';
import type { ClientId } from '../../../shared/clients.ts';
import { type Consultation, consult } from '../../analysis/advice/advise.ts';
import { clientOf } from '../../analysis/advice/client-of.ts';
import { CLIENTS } from '../../clients/registry.ts';
import type { KnownFiles } from '../../analysis/survey.ts';
import { readTrial } from '../../analysis/trial/summary.ts';
import { guardedFolders } from '../../base/guarded-folders.ts';
import type { PreviewedAdvice } from '../../clients/interfaces/adviser.ts';
import { outdatedPreview } from '../../edits/change.ts';
import { readPolicy } from '../../store/choices.ts';
import { createAdviceWatch } from '../support/advice-watch.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function adviceRoutes(context: ControlContext): Handler[] {
  const { store, events, env, now, status, stopping, onErase } = context;
  const known: KnownFiles = new Map();
  /** By piece and project. One stays once it is applied, so that a second click cannot bring another change. */
  const previews = new Map<string, PreviewedAdvice>();
  /** The report that the page shows. */
  let shown: { project: string | null; consultation: Consultation } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const watch = createAdviceWatch(context, outdate);
  onErase(() => (shown = undefined));

  function outdate(): void {
    shown = undefined;
    events.publish('advice');
  }

  /** One at a time, so that the second finds the transcripts read. */
  function consultAnew(project: string | null, client?: ClientId): Promise<Consultation> {
    const done = last.then(async () => {
      const { checkGuardedFolders } = store.read((db) => readPolicy(db, '', null, null));
      const scope = { env, project, closedFolders: checkGuardedFolders ? [] : guardedFolders(env) };
      const consultation = await watch.from(() =>
        consult({ scope, client, ledger: store, known, now: now(), signal: stopping }),
      );
      shown = { project, consultation };
      return consultation;
    });
    last = done.catch(() => undefined);
    return done;
  }

  async function preview(id: AdviceId, project: string | null): Promise<PreviewedAdvice> {
    // The demo has a home of its own, but its projects' paths might be someone's real folders.
    if (status().demo && project !== null) throw new ApiError(409, "The demo does not change a project's settings.");
    const client = clientOf(id);
    const current = shown?.project === project && shown.consultation.report.client === client ? shown : undefined;
    const consultation = current?.consultation ?? (await consultAnew(project, client));
    try {
      const previewed = consultation.preview(id);
      previews.set(`${id} ${project}`, previewed);
      return previewed;
    } catch (error) {
      // A project's own settings are not watched, so this may be the first sign that they have changed.
      outdate();
      throw error;
    }
  }

  return [
    handle(trialApi.summary, () => store.read((db) => readTrial(db, now()))),
    handle(adviceApi.report, async ({ project, client }) => (await consultAnew(project, client)).report),
    handle(adviceApi.preview, async ({ id, project }) => (await preview(id, project)).shown),
    handle(adviceApi.apply, async ({ id, project, change }) => {
      const previewed = previews.get(`${id} ${project}`) ?? (await preview(id, project));
      if (change && !isDeepStrictEqual(change, previewed.shown)) throw outdatedPreview(previewed.shown.settingsPath);
      await previewed.apply(store.dataDir, now()).finally(outdate);
    }),
    handle(adviceApi.undo, async ({ id, project }) => {
      await CLIENTS[clientOf(id)].adviser.undo(env, id, project);
      previews.delete(`${id} ${project}`);
      outdate();
    }),
  ];
}
