// A task's forecast for each current model. Pure: what was learnt from this user comes in as a parameter.
import type { Catalog } from '../cost/prices.ts';
import { namedLimits } from '../../../shared/api/named-limits.ts';
import type { ModelForecast, Prediction, Range, Task } from '../../../shared/api/prediction.ts';
import { formatCount, formatModel, formatPercent, formatTokens } from '../../../shared/format.ts';
import type { KnownPlan } from '../../../shared/plan.ts';
import { type CostModel, listPrices } from '../cost/cost-model.ts';
import { planCosts } from '../cost/plan.ts';
import type { Adaptation } from './adaptation.ts';
import { callsRange, chanceOfAtLeast, outcomesOf } from './calls.ts';
import { bandOf, CONTEXT_BANDS, costRatio, directCost, type Work } from './cost.ts';
import { longTaskCostRatio } from './effort-steps.ts';
import { type Situation, textFeatures, wordsIn } from './features.ts';
import { CURRENT_MODELS, type CurrentModel, DEFAULT_EFFORT, DEFAULT_MODEL } from './models.ts';
import { passRate, typicalPassRate } from './pass-rate.ts';
import { LONG_TASK_CALLS, recommend } from './recommend.ts';
import { callsModelFor, SHIPPED, shippedScore } from './shipped.ts';
import { mapRange } from './statistics.ts';

export interface UserKnowledge {
  adaptation: Adaptation;
  prices: Catalog;
  /** Set for a subscriber. */
  plan?: KnownPlan;
}

/** Typical of real sessions, for guessing a position from a context's size or the other way round. */
const TOKENS_PER_PROMPT = 15_000;
const LARGEST_GUESSED_CONTEXT = 150_000;

const PLAN_NOTE = "Plan use is the same tokens as your plan's limits weigh them.";
const CAVEAT = `A task's text tells little: ${formatPercent(1 - SHIPPED.accuracy.withinTwofold)} of prompts take over twice the calls forecast, or under half.`;

export function predict(task: Task, { adaptation, prices, plan }: UserKnowledge): Prediction {
  const paidIn = plan ? planCosts(plan.weights, prices, plan.limits) : listPrices(prices);
  const text = task.text.trim();
  const features = textFeatures(text);
  const situation = situationOf(task);
  const callsModel = callsModelFor(situation);
  const cachedContext = situation?.promptIndex ? situation.contextTokens : undefined;
  const scoreFor = (model: string): number =>
    shippedScore(features, situation, model) +
    adaptation.shift({ project: task.project ?? null, model, words: features.words });
  const callsOn = (model: string): Range => callsRange(callsModel, scoreFor(model), adaptation.learntFrom);
  const usualCalls = callsOn(DEFAULT_MODEL);

  const models = CURRENT_MODELS.map((current): ModelForecast => {
    const { model } = current;
    const calls = callsOn(model);
    const work = (count: number): Work => ({ model, calls: count, cachedContext });
    const extra = mapRange(calls, (count, level) => extraWork(current, work(count), usualCalls[level], prices));
    const priced = (costs: CostModel): Range =>
      mapRange(
        calls,
        (count, level) => directCost(work(count), SHIPPED.tokens, costs) * SHIPPED.costCorrection[level] * extra[level],
      );
    const direct = priced(listPrices(prices));
    return {
      model,
      calls,
      baselineUsd: mapRange(direct, rounded),
      costUsd: mapRange(direct, (usd, level) => rounded(usd * costRatio(work(calls[level]), SHIPPED.costRatios))),
      planUse: plan && mapRange(priced(paidIn), rounded),
      passRate: rounded(passRate(SHIPPED.pass, features, current.measuredAs)),
      basis: basisOf(current),
    };
  });
  const recommendation = recommend({
    models,
    currency: paidIn.currency,
    isUnderWay: cachedContext !== undefined,
    chanceOfLong: chanceOfAtLeast(outcomesOf(callsModel, scoreFor(DEFAULT_MODEL)), LONG_TASK_CALLS),
    largeContext: bandOf(CONTEXT_BANDS, cachedContext ?? 0) > 0,
    smallTaskPassRate: SHIPPED.smallTaskPassRate,
  });
  const { learntFrom } = adaptation;
  const notes = [...(plan ? [PLAN_NOTE] : []), ...notesOn(text, cachedContext, learntFrom)];
  return {
    models,
    recommendation,
    caveat: CAVEAT,
    currency: paidIn.currency,
    limits: plan?.limits ?? [],
    ...namedLimits(plan?.limits ?? []),
    notes,
    learntFrom,
  };
}

/**
 * A smaller model needs more tokens for a long task, which its calls alone do not show. Gives the factor that lifts its
 * cost to the multiple of the default model's that published runs had, at list prices. It never lowers a cost.
 */
function extraWork({ family }: CurrentModel, work: Work, usualCalls: number, { listed }: Catalog): number {
  if (usualCalls < LONG_TASK_CALLS) return 1;
  const costOf = (some: Work): number => directCost(some, SHIPPED.tokens, listPrices({ listed, own: {} }));
  const usual = costOf({ ...work, model: DEFAULT_MODEL, calls: usualCalls });
  return Math.max(1, (longTaskCostRatio(family, DEFAULT_EFFORT).middle * usual) / costOf(work));
}

function situationOf({ position, contextTokens }: Task): Situation | undefined {
  if (!position && !contextTokens) return undefined;
  const { opening } = SHIPPED.tokens;
  const promptIndex = position
    ? position - 1
    : Math.max(1, Math.round(((contextTokens ?? 0) - opening) / TOKENS_PER_PROMPT));
  const guessed = Math.min(opening + promptIndex * TOKENS_PER_PROMPT, LARGEST_GUESSED_CONTEXT);
  return { promptIndex, contextTokens: contextTokens || guessed, earlierCalls: [] };
}

function basisOf({ model, family, measuredAs }: CurrentModel): string {
  const typical = formatPercent(typicalPassRate(SHIPPED.pass, measuredAs));
  const passes = `The data has no runs of ${formatModel(model)}. ${formatModel(measuredAs)} passes ${typical} of typical benchmark bug fixes`;
  if (family === 'opus') return `${passes}. The calls rest on earlier Opus models.`;
  const { shift, standardError } = SHIPPED.families[family];
  const size = formatPercent(Math.abs(Math.expm1(shift)));
  if (size === formatPercent(0)) return `${passes}. Its family took as many calls as Opus.`;
  const difference = `${size} ${shift < 0 ? 'fewer' : 'more'} calls than Opus`;
  const doubt = Math.abs(shift) < 2 * standardError ? ', too little for the data to tell them apart' : '';
  return `${passes}. Its family took ${difference}${doubt}.`;
}

function notesOn(text: string, cachedContext: number | undefined, learntFrom: number): string[] {
  const start = cachedContext ? `${formatTokens(cachedContext)} tokens of cached context` : 'a new session';
  const notes = [
    `List prices are for ${start} on an API key, without subagents. The saving is what Plateau made on replayed prompts of that length.`,
    `From ${LONG_TASK_CALLS} calls on, a smaller model is priced against Opus as it was in public runs of long tasks, where it needs more tokens.`,
    'Pass rates rank the models, and say little about one task.',
  ];
  if (learntFrom > 0) notes.push(`Adapted to ${formatCount(learntFrom, 'prompt')} of your own.`);
  const words = wordsIn(text);
  if (words.filter((word) => /^[ -~]+$/.test(word)).length < words.length * 0.8) {
    notes.push("The training prompts are nearly all in English, so this rests mostly on the task's length and shape.");
  }
  return notes;
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
