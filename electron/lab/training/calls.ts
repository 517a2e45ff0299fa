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
import { foldsOf, type RealPrompt, repositoryOf } from './data.ts';
import { fitRidge } from './linear.ts';

export type Inputs = 'text' | 'context';

/** A forecast from a model that saw nothing of the prompt's repository. */
export interface HeldOut {
  prompt: RealPrompt;
  model: CallsModel;
  score: number;
  /** How many of the repository's prompts it had adapted to. */
  learntFrom?: number;
}

const SPREAD_FOLDS = 5;
const SPREAD_QUANTILES = 100;
/** Prompts whose scores are about this close share a spread. */
const SPREAD_BANDWIDTH = 0.3;
/** A count of calls stands for an interval one wide, which these points cover evenly. */
const WITHIN_A_CALL = [-0.375, -0.125, 0.125, 0.375];

/** A repository with fewer prompts than this counts for less than the others, and has no score of its own. */
const WHOLE_REPOSITORY = 30;
/**
 * At 1, repositories count alike; at 0, prompts do. The line goes half-way: at 1 it learns the small repositories'
 * noise, and the typical held-out one scores worse.
 */
const EVENNESS = { spread: 1, line: 0.5 };

/** The weights' mean is 1. */
function weighing(prompts: readonly RealPrompt[], evenness: number): (prompt: RealPrompt) => number {
  const byRepository = Map.groupBy(prompts, repositoryOf);
  const share = (prompt: RealPrompt): number =>
    Math.max(WHOLE_REPOSITORY, byRepository.get(repositoryOf(prompt))?.length ?? 0) ** -evenness;
  const usual = mean(prompts.map(share));
  return (prompt) => share(prompt) / usual;
}

export function fitCalls(prompts: readonly RealPrompt[], inputs: Inputs): CallsModel {
  const weightOf = weighing(prompts, EVENNESS.spread);
  // Errors on prompts that the weights were fitted to would give ranges that are too narrow.
  const errors = foldsOf(prompts, SPREAD_FOLDS).flatMap(({ training, heldOut }) => {
    const line = fitLine(training, inputs);
    return heldOut.flatMap((prompt) => {
      const [score, weight] = [scoreOf(line, vectorFor(prompt, inputs)), weightOf(prompt)];
      return WITHIN_A_CALL.map((part) => ({ score, weight, offset: Math.log(prompt.calls + part) - score }));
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

/** Each score is the median over repositories, so that the largest does not speak for all. */
export function typicalAccuracy(forecasts: readonly HeldOut[]): Accuracy {
  const scores = [...Map.groupBy(forecasts, ({ prompt }) => repositoryOf(prompt)).values()]
    .filter((own) => own.length >= Math.min(WHOLE_REPOSITORY, forecasts.length / 2))
    .map(accuracyOfForecasts);
  const median = (name: keyof Accuracy): number => {
    const sorted = scores.map((each) => each[name] ?? 0).sort((a, b) => a - b);
    return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
  };
  return {
    prompts: forecasts.length,
    r2: median('r2'),
    withinTwofold: median('withinTwofold'),
    inRange: median('inRange'),
  };
}

export function accuracyOfForecasts(forecasts: readonly HeldOut[]): Accuracy {
  return accuracyOf(
    forecasts.map(({ prompt, model, score, learntFrom }) => ({
      expected: callsRange(model, score, learntFrom),
      actual: prompt.calls,
    })),
  );
}

/** Each repository stands for one user, who starts from the shipped model and learns after every prompt. */
export function adaptInOrder(forecasts: readonly HeldOut[]): HeldOut[] {
  return [...Map.groupBy(forecasts, ({ prompt }) => prompt.group).values()].flatMap((ofOneUser) => {
    const adaptation = new Adaptation();
    return ofOneUser.map(({ prompt, model, score }) => {
      const traits = { project: prompt.group, model: prompt.model, words: prompt.features.words };
      const adapted = { prompt, model, score: score + adaptation.shift(traits), learntFrom: adaptation.learntFrom };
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
  const weights = prompts.map(weighing(prompts, EVENNESS.line));
  const centre = mean(prompts.map(({ calls }, row) => Math.log(calls) * (weights[row] ?? 0)));
  const examples = vectors.map(({ indexes, values }, row) => ({
    vector: { indexes: [...indexes, interceptAt], values: [...values, INTERCEPT_SCALE] },
    target: Math.log(prompts[row]?.calls ?? 1) - centre,
    weight: weights[row] ?? 0,
  }));
  const fitted = [...fitRidge(examples, interceptAt + 1)];
  return { intercept: centre + (fitted.pop() ?? 0) * INTERCEPT_SCALE, weights: fitted };
}

/** `errors` are sorted by offset. */
function spreadAt(score: number, errors: readonly { score: number; offset: number; weight: number }[]): number[] {
  // The small constant lets all prompts speak for a score that has none near it.
  const weights = errors.map(
    (error) => error.weight * (Math.exp(-0.5 * ((error.score - score) / SPREAD_BANDWIDTH) ** 2) + 0.002),
  );
  const perQuantile = sum(weights) / SPREAD_QUANTILES;
  const spread: number[] = [];
  let passed = 0;
  for (const [place, { offset }] of errors.entries()) {
    passed += weights[place] ?? 0;
    while (passed > (spread.length + 0.5) * perQuantile) spread.push(Math.max(offset, Math.log(0.5) - score));
  }
  return spread;
}
