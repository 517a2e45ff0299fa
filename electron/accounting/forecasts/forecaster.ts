// Forecasts each prompt that passes through the proxy, stores how it turned out, and learns from that.
import { LRUCache } from 'lru-cache';
import type { Forecaster, PromptProgress } from '../../core/engine/ports.ts';
import {
  lastSeededId,
  readCallsByPrompt,
  readForecast,
  type StoredForecast,
  saveForecast,
} from '../../store/forecasts.ts';
import { StorageError } from '../../store/problems.ts';
import type { Db, Store } from '../../store/store.ts';
import { Adaptation } from '../../core/predictor/adaptation.ts';
import { outcomesOf, remainingCalls } from '../../core/predictor/calls.ts';
import { textFeatures } from '../../core/predictor/features.ts';
import { forecastPrompt, readAdaptation } from './learning.ts';
import { SHIPPED } from '../../core/predictor/shipped.ts';

export interface LearningForecaster extends Forecaster {
  /** Up to date with what is stored. */
  adaptation(): Adaptation;
}

export interface ForecasterContext {
  store: Store;
  events: { publish(topic: 'forecasts', sessionId: string): void };
  /** Its listener is called once these sessions' data, or with no ids everyone's, has been deleted. */
  onErase(listener: (sessionIds?: readonly string[]) => void): void;
}

const MOST_SESSIONS_HELD = 500;

/** The mean number of calls that a prompt still needs, the next one included. */
export function callsStillNeeded({ score }: Pick<StoredForecast, 'score'>, callsMade: number): number {
  return remainingCalls(outcomesOf(SHIPPED.calls.context, score), callsMade);
}

export function createForecaster(context: ForecasterContext): LearningForecaster {
  const { store, events } = context;
  /** The forecast of each recent session's latest prompt. */
  const latest = new LRUCache<string, StoredForecast>({ max: MOST_SESSIONS_HELD });
  let learnt = new Adaptation();
  /** The seeding that `learnt` reflects, or undefined where it has to be read again. */
  let learntAtSeeding: number | null | undefined;

  function readOr<T>(fallback: T, work: (db: Db) => T): T {
    try {
      return store.read(work);
    } catch (error) {
      // The store reports its own trouble, and the shipped model needs none of it.
      if (error instanceof StorageError) return fallback;
      throw error;
    }
  }

  function adaptation(): Adaptation {
    return readOr(learnt, (db) => {
      const seeding = lastSeededId(db);
      if (seeding !== learntAtSeeding) learnt = readAdaptation(db);
      learntAtSeeding = seeding;
      return learnt;
    });
  }

  function forecastAnew(progress: PromptProgress): StoredForecast {
    const { sessionId, promptKey, at, project, model, promptIndex, contextTokens } = progress;
    const earlierCalls = readOr([], (db) => readCallsByPrompt(db, sessionId));
    const situation = { promptIndex, contextTokens, earlierCalls };
    return forecastPrompt(
      { sessionId, promptKey, at, project, model, situation, features: textFeatures(progress.prompt) },
      learnt,
    );
  }

  function forecastFor(progress: PromptProgress): StoredForecast {
    const { sessionId, promptKey } = progress;
    const held = latest.get(sessionId);
    if (held?.promptKey === promptKey) return held;
    const forecast = readOr(undefined, (db) => readForecast(db, sessionId, promptKey)) ?? forecastAnew(progress);
    latest.set(sessionId, forecast);
    return forecast;
  }

  function forget(sessionIds?: readonly string[]): void {
    if (sessionIds) for (const sessionId of sessionIds) latest.delete(sessionId);
    else latest.clear();
    learnt = new Adaptation();
    learntAtSeeding = undefined;
  }

  context.onErase(forget);
  store.events.on('replaced', () => forget());
  adaptation();
  // Compiles the patterns and the queries now, which the first request would otherwise wait for.
  forecastAnew({
    sessionId: '',
    project: null,
    model: '',
    promptKey: '',
    prompt: 'Fix it',
    promptIndex: 0,
    callsSoFar: 0,
    contextTokens: 0,
    at: 0,
  });

  return {
    adaptation,
    callsToCome: (progress) => callsStillNeeded(forecastFor(progress), progress.callsSoFar),
    observe(progress, finished) {
      const before = forecastFor(progress);
      const after = { ...before, calls: progress.callsSoFar + 1, finished };
      latest.set(progress.sessionId, after);
      // A hook or a background task can wake an agent that had finished. What was learnt of that prompt is then wrong.
      if (before.finished) learntAtSeeding = undefined;
      else if (finished) adaptation().learn(after, after.shippedScore, after.calls);
      store.writeOrDefer((db) => saveForecast(db, after));
      if (finished) adaptation();
      events.publish('forecasts', progress.sessionId);
    },
  };
}
