import { adviceApi } from '../../../shared/api/advice.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { type Consultation, consult } from '../../analysis/advice/advise.ts';
import { TranscriptSurvey } from '../../analysis/advice/gather.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { undoPiece } from '../../clients/claude/settings/applied.ts';
import { trialApi } from '../../../shared/api/trial.ts';
import { readTrial } from '../../analysis/trial/summary.ts';
import { readCostModel } from '../../store/plans.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function adviceRoutes({ store, events, env, now, status, stopping, onErase }: ControlContext): Handler[] {
  const survey = new TranscriptSurvey();
  /** What the page shows, so that a click applies the very change that was previewed. */
  let shown: { project: string | null; consultation: Consultation } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  onErase(() => (shown = undefined));

  /** One at a time, so that the second finds the transcripts read. */
  function consultAnew(project: string | null): Promise<Consultation> {
    const done = last.then(async () => {
      const costs = store.read(readCostModel);
      const consultation = await consult({ env, ledger: store, survey, costs, now: now(), project, signal: stopping });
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

  return [
    handle(trialApi.summary, () => store.read((db) => readTrial(db, now()))),
    handle(adviceApi.report, async ({ project }) => (await consultAnew(project)).report),
    handle(adviceApi.preview, async ({ id, project }) => (await consultationFor(project)).preview(id)),
    handle(adviceApi.apply, async ({ id, project }) => {
      (await consultationFor(project)).apply(id, now());
      shown = undefined;
      events.publish('advice');
    }),
    handle(adviceApi.undo, ({ id, project }) => {
      undoPiece({ configDir: claudeConfigDir(env), project }, id);
      shown = undefined;
      events.publish('advice');
    }),
  ];
}
