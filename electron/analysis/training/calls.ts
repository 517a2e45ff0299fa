// Fits the model of calls, and measures it on repositories that it has not seen.
import type { Accuracy } from '../../../shared/api/prediction.ts';
import { Adaptation } from '../../core/predictor/adaptation.ts';
import {
  type CallsModel,
  callsRange,
  callsVector,
  MAX_SCORE,
  SCORE_STEP,
  scoreOf,
} from '../../core/predictor/calls.ts';
import { type SparseVector, WORD_BUCKETS } from '../../core/predictor/features.ts';
import { accuracyOf, mean, rangeOf, sum } from '../../core/predictor/statistics.ts';
import { foldsOf, type RealPrompt } from './data.ts';
import { fitRidge } from './linear.ts';

export type Inputs = 'text' | 'context';

/** A forecast from a model that saw nothing of the prompt's repository. */
export interface HeldOut {
  prompt: RealPrompt;
  model: CallsModel;
  score: number;
}

const SPREAD_FOLDS = 5;
const SPREAD_QUANTILES = 100;
/** Prompts whose scores are about this close share a spread. */
const SPREAD_BANDWIDTH = 0.3;
/** A count of calls stands for an interval one wide, which these points cover evenly. */
const WITHIN_A_CALL = [-0.375, -0.125, 0.125, 0.375];

export function fitCalls(prompts: readonly RealPrompt[], inputs: Inputs): CallsModel {
  // Errors on prompts that the weights were fitted to would give ranges that are too narrow.
  const errors = foldsOf(prompts, SPREAD_FOLDS).flatMap(({ training, heldOut }) => {
    const line = fitLine(training, inputs);
    return heldOut.flatMap((prompt) => {
      const score = scoreOf(line, vectorFor(prompt, inputs));
      return WITHIN_A_CALL.map((part) => ({ score, offset: Math.log(prompt.calls + part) - score }));
    });
  });
  errors.sort((a, b) => a.offset - b.offset);
  const steps = Math.round(MAX_SCORE / SCORE_STEP) + 1;
  const spreads = Array.from({ length: steps }, (_, step) => spreadAt(step * SCORE_STEP, errors));
  return { ...fitLine(prompts, inputs), spreads };
}

export function crossValidate(prompts: readonly RealPrompt[], inputs: Inputs): HeldOut[] {
  return foldsOf(prompts).flatMap(({ training, heldOut }) => {
    const model = fitCalls(training, inputs);
    return heldOut.map((prompt) => ({ prompt, model, score: scoreOf(model, vectorFor(prompt, inputs)) }));
  });
}

export function accuracyOfForecasts(forecasts: readonly HeldOut[]): Accuracy {
  return accuracyOf(
    forecasts.map(({ prompt, model, score }) => ({ expected: callsRange(model, score), actual: prompt.calls })),
  );
}

/** Each repository stands for one user, who starts from the shipped model and learns after every prompt. */
export function adaptInOrder(forecasts: readonly HeldOut[]): HeldOut[] {
  return [...Map.groupBy(forecasts, ({ prompt }) => prompt.group).values()].flatMap((ofOneUser) => {
    const adaptation = new Adaptation();
    return ofOneUser.map(({ prompt, model, score }) => {
      const traits = { project: prompt.group, model: prompt.model, words: prompt.features.words };
      const adapted = { prompt, model, score: score + adaptation.shift(traits) };
      adaptation.learn(traits, score, prompt.calls);
      return adapted;
    });
  });
}

/** The baseline: each model's own median and range, whatever the prompt. */
export function accuracyOfMedians(prompts: readonly RealPrompt[]): Accuracy {
  const rangeFor = (rows: readonly RealPrompt[]): ReturnType<typeof rangeOf> => rangeOf(rows.map(({ calls }) => calls));
  return accuracyOf(
    foldsOf(prompts).flatMap(({ training, heldOut }) => {
      const byModel = Map.groupBy(training, ({ model }) => model);
      return heldOut.map(({ model, calls }) => ({ expected: rangeFor(byModel.get(model) ?? training), actual: calls }));
    }),
  );
}

function vectorFor({ features, situation }: RealPrompt, inputs: Inputs): SparseVector {
  return callsVector(features, inputs === 'context' ? situation : undefined);
}

/** Large, so that the penalty barely touches the intercept. */
const INTERCEPT_SCALE = 3;

function fitLine(prompts: readonly RealPrompt[], inputs: Inputs): Omit<CallsModel, 'spreads'> {
  const vectors = prompts.map((prompt) => vectorFor(prompt, inputs));
  const interceptAt = (vectors[0]?.indexes.at(-1) ?? WORD_BUCKETS) + 1;
  const centre = mean(prompts.map(({ calls }) => Math.log(calls)));
  const examples = vectors.map(({ indexes, values }, row) => ({
    vector: { indexes: [...indexes, interceptAt], values: [...values, INTERCEPT_SCALE] },
    target: Math.log(prompts[row]?.calls ?? 1) - centre,
    weight: 1,
  }));
  const weights = [...fitRidge(examples, interceptAt + 1)];
  return { intercept: centre + (weights.pop() ?? 0) * INTERCEPT_SCALE, weights };
}

/** `errors` are sorted by offset. */
function spreadAt(score: number, errors: readonly { score: number; offset: number }[]): number[] {
  // The small constant lets all prompts speak for a score that has none near it.
  const weights = errors.map((error) => Math.exp(-0.5 * ((error.score - score) / SPREAD_BANDWIDTH) ** 2) + 0.002);
  const perQuantile = sum(weights) / SPREAD_QUANTILES;
  const spread: number[] = [];
  let passed = 0;
  for (const [place, { offset }] of errors.entries()) {
    passed += weights[place] ?? 0;
    while (passed > (spread.length + 0.5) * perQuantile) spread.push(Math.max(offset, Math.log(0.5) - score));
  }
  return spread;
}
