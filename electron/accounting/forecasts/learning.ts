// The stored outcomes, and what is learnt from them.
import { baseModelId } from '../../core/cost/prices.ts';
import { isContentDeleted } from '../../store/deleted-sessions.ts';
import {
  eraseForecasts,
  hasLiveForecasts,
  readFinishedForecasts,
  type StoredForecast,
  saveForecast,
} from '../../store/forecasts.ts';
import type { Db } from '../../store/store.ts';
import { Adaptation } from '../../core/predictor/adaptation.ts';
import { callsRange } from '../../core/predictor/calls.ts';
import type { Situation, TextFeatures } from '../../core/predictor/features.ts';
import { SHIPPED, shippedScore } from '../../core/predictor/shipped.ts';

/** How many of the newest finished prompts are learnt from, and judged in the calibration. */
export const REMEMBERED_PROMPTS = 2000;

/** All that is known of a prompt before its first call. */
export interface NewPrompt extends Pick<StoredForecast, 'sessionId' | 'promptKey' | 'at' | 'project' | 'model'> {
  features: TextFeatures;
  situation: Situation;
}

/** A finished prompt from a transcript. */
export interface PastPrompt extends NewPrompt {
  calls: number;
}

export function forecastPrompt({ features, situation, ...prompt }: NewPrompt, adaptation: Adaptation): StoredForecast {
  const traits = { project: prompt.project, model: baseModelId(prompt.model), words: features.words };
  const shipped = shippedScore(features, situation, prompt.model);
  const score = shipped + adaptation.shift(traits);
  return {
    ...prompt,
    ...traits,
    promptIndex: situation.promptIndex,
    shippedScore: shipped,
    score,
    expected: callsRange(SHIPPED.calls.context, score, adaptation.learntFrom),
    calls: 0,
    finished: false,
    seededAt: null,
  };
}

/** It is stored nowhere, and always follows from the rows: deleting them unlearns them. */
export function readAdaptation(db: Db): Adaptation {
  const adaptation = new Adaptation();
  for (const past of readFinishedForecasts(db, REMEMBERED_PROMPTS))
    adaptation.learn(past, past.shippedScore, past.calls);
  return adaptation;
}

/**
 * Stores past prompts with the forecasts that they would have had in their turn, and answers with how many.
 * A session that was seeded before is replaced, one that went through the proxy is known, and a deleted one stays so.
 */
export function seedPrompts(db: Db, prompts: readonly PastPrompt[], now: number): number {
  const sessions = new Set(prompts.map(({ sessionId }) => sessionId));
  for (const sessionId of sessions) {
    if (hasLiveForecasts(db, sessionId) || isContentDeleted(db, sessionId)) sessions.delete(sessionId);
    else eraseForecasts(db, sessionId);
  }
  const unknown = prompts.filter(({ sessionId }) => sessions.has(sessionId)).sort((a, b) => a.at - b.at);
  const adaptation = new Adaptation();
  for (const { calls, ...prompt } of unknown) {
    const forecast = forecastPrompt(prompt, adaptation);
    saveForecast(db, { ...forecast, calls, finished: true, seededAt: Math.round(now) });
    adaptation.learn(forecast, forecast.shippedScore, calls);
  }
  return unknown.length;
}
