// How many calls a prompt takes: a score from a linear model, and the spread of real outcomes around such a score.
import type { Range } from '../../../shared/api/prediction.ts';
import {
  dot,
  type Situation,
  type SparseVector,
  situationFeatures,
  type TextFeatures,
  WORD_BUCKETS,
} from './features.ts';
import { mean, quantile, sum } from './statistics.ts';

export interface CallsModel {
  intercept: number;
  weights: number[];
  /** For each step of the score, evenly spaced quantiles of the logarithm of calls, less the score. */
  spreads: number[][];
}

/** A score is the expected logarithm of calls. Beyond this one the data has too few prompts to say. */
export const MAX_SCORE = 4.5;
export const SCORE_STEP = 0.1;

/** Under one penalty, these say how far each kind of weight may stray from zero. */
const WORD_SCALE = 0.6;
const CUE_SCALE = 0.17;

export function callsVector({ words, cues }: TextFeatures, situation: Situation | undefined): SparseVector {
  const dense = situation ? [...cues, ...situationFeatures(situation)] : cues;
  const wordValue = WORD_SCALE / Math.sqrt(words.length);
  return {
    indexes: [...words, ...dense.map((_, place) => WORD_BUCKETS + place)],
    values: [...words.map(() => wordValue), ...dense.map((value) => value * CUE_SCALE)],
  };
}

export function scoreOf(model: Omit<CallsModel, 'spreads'>, vector: SparseVector): number {
  return model.intercept + dot(vector, model.weights);
}

/** Equally likely outcomes, rising. They are continuous: those from 1.5 to 2.5 stand for two calls. */
export function outcomesOf({ spreads }: CallsModel, score: number): number[] {
  const centre = bounded(score);
  return (spreads[Math.round(centre / SCORE_STEP)] ?? []).map((offset) => Math.exp(centre + offset));
}

/**
 * The share of outcomes left outside each end. A new user's work differs from the training data's in ways that no fold
 * of it shows, so their range starts wider, and is half-way to a tenth after `halfAfter` prompts.
 */
const TAIL = { usual: 0.1, atFirst: 0.08, halfAfter: 50 };

/** The ends are the whole numbers that leave nearest to that share outside them. */
export function callsRange(model: CallsModel, score: number, learntFrom = 0): Range {
  const tail = TAIL.usual - ((TAIL.usual - TAIL.atFirst) * TAIL.halfAfter) / (TAIL.halfAfter + learntFrom);
  const outcomes = outcomesOf(model, score);
  const p50 = Math.round(Math.exp(bounded(score)));
  return {
    p10: Math.min(p50, Math.max(1, Math.round(quantile(outcomes, tail) + 0.5))),
    p50,
    p90: Math.max(p50, Math.round(quantile(outcomes, 1 - tail) - 0.5)),
  };
}

/** What is left of a prompt that has outrun its forecast: the longer one has gone on, the longer it tends to last. */
const OVERRUN = { calls: 12, perCallMade: 0.2, weight: 2 };

/** The mean number of calls still to come, the next one included, given that there is a next one. */
export function remainingCalls(outcomes: readonly number[], callsMade: number): number {
  const open = outcomes.filter((calls) => calls >= callsMade + 0.5).map((calls) => calls - callsMade);
  const overrun = OVERRUN.calls + OVERRUN.perCallMade * callsMade;
  return Math.max(1, (sum(open) + OVERRUN.weight * overrun) / (open.length + OVERRUN.weight));
}

export function chanceOfAtLeast(outcomes: readonly number[], calls: number): number {
  return mean(outcomes.map((outcome) => Number(outcome >= calls - 0.5)));
}

function bounded(score: number): number {
  return Math.min(Math.max(score, 0), MAX_SCORE);
}
