import { isAbsolute, join } from 'node:path';
import { ANALYZED_STRATEGIES, analysisApi, USUAL_STRATEGIES } from '../../../shared/api/analysis.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { BackgroundAnalysis } from '../../analysis/background.ts';
import { ownTranscripts } from '../../clients/claude/transcripts/find.ts';
import { seedPrompts } from '../../accounting/forecasts/learning.ts';
import { readPolicy } from '../../store/choices.ts';
import type { ControlContext } from '../context.ts';
import { type Handler, handle } from '../handler.ts';

export function analysisRoutes({ store, events, env, now, stopping, onErase }: ControlContext): Handler[] {
  const analysis = new BackgroundAnalysis(() => events.publish('analysis'));
  let folder = ownTranscripts(env);

  stopping.addEventListener('abort', () => analysis.reset());
  onErase((sessionIds) => {
    if (!sessionIds) analysis.reset();
  });

  function fullPath(typed: string): string {
    const path = env.HOME && /^~(\/|$)/.test(typed) ? join(env.HOME, typed.slice(1)) : typed;
    if (!isAbsolute(path)) throw new ApiError(400, "Give the folder's full path, starting with / or ~.");
    return path;
  }

  return [
    handle(analysisApi.status, () => ({ folder, run: analysis.run })),
    handle(analysisApi.start, (input) => {
      folder = input.folder === undefined ? ownTranscripts(env) : fullPath(input.folder);
      const policy = store.read((db) => readPolicy(db, '', null, null));
      analysis.start([folder], { strategies: input.withConstant ? ANALYZED_STRATEGIES : USUAL_STRATEGIES, policy });
    }),
    handle(analysisApi.cancel, () => analysis.reset()),
    handle(analysisApi.seed, () => {
      if (!analysis.seed((prompts) => store.write((db) => seedPrompts(db, prompts, now())))) {
        throw new ApiError(409, 'There is no finished analysis to learn from. Run one first.');
      }
      events.publish('forecasts');
    }),
  ];
}
