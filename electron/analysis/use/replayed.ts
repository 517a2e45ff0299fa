// What only an analysis needs of a conversation: what each call would have cost under each strategy, and its prompts.
import type { AnalyzedStrategy } from '../../../shared/api/analysis.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { promptTokens } from '../../../shared/usage.ts';
import type { PastPrompt } from '../../accounting/forecasts/learning.ts';
import { messageOf } from '../../base/user-error.ts';
import type { Recording } from '../../clients/interfaces/transcripts.ts';
import { finishedPrompts } from '../transcripts/prompts.ts';
import { textFeatures } from '../../core/predictor/features.ts';
import { costModelsOf, type Method } from './method.ts';
import { replayRecording } from '../replay/replay.ts';
import { createReplayForecaster } from '../replay/replay-forecaster.ts';
import { costOfCall } from '../../core/use/pricing.ts';

/** A way of sending a conversation: direct, under a strategy, or under `auto` through the mod. */
export type Way = AnalyzedStrategy | 'off' | 'mod';

/** At list prices, and in the method's currency. */
export interface Cost {
  usd: number;
  amount: number;
}

export interface Replayed {
  /** Empty where the replay failed. */
  costs: Partial<Record<Way, Cost>>;
  /** The start of the prompt that the call is the first to answer. */
  prompt: string | null;
  /** That prompt as the predictor would learn it, if it finished. */
  lesson: PastPrompt | undefined;
}

const PROMPT_CHARACTERS = 120;

/** One for each call. */
export function replayedCalls(recording: Recording, method: Method, warn: (warning: string) => void): Replayed[] {
  const lessons = recording.conversationId === MAIN_CONVERSATION ? lessonsIn(recording) : undefined;
  const ways: Way[] = ['off', ...method.strategies];
  if (ways.includes('auto') && recording.terms.sendViaMod) ways.push('mod');
  let replays: [Way, Cost[]][] = [];
  try {
    replays = ways.map((way) => [way, replay(recording, way, method)]);
  } catch (error) {
    // As in the proxy, a fault in the engine costs the saving and nothing more.
    warn(`a conversation could not be replayed, so it shows no saving (${messageOf(error)})`);
  }
  return recording.calls.map(({ prompt }, index) => ({
    costs: Object.fromEntries(replays.map(([way, costs]) => [way, costs[index]])),
    prompt: prompt?.slice(0, PROMPT_CHARACTERS).toWellFormed() ?? null,
    lesson: lessons?.get(index),
  }));
}

function replay(recording: Recording, way: Way, method: Method): Cost[] {
  const policy = { ...method.policy, strategy: way === 'mod' ? 'auto' : way };
  const options = {
    forecaster: createReplayForecaster(),
    safeguarded: recording.terms.keepsCalls,
    login: policy.currency === 'plan' ? ('subscription' as const) : ('api-key' as const),
    weights: method.plan.weights,
    viaMod: way === 'mod',
  };
  const costs = costModelsOf(method);
  return replayRecording(recording, policy, options).map(({ model, usage }) => {
    const call = { model, usage, extraUsage: [], priceFactor: 1 };
    return { usd: costOfCall(call, costs.usd), amount: costOfCall(call, costs.amount) };
  });
}

/** By the index of each prompt's first call. */
function lessonsIn({ sessionId, project, calls }: Recording): Map<number, PastPrompt> {
  const lessons = new Map<number, PastPrompt>();
  const earlierCalls: number[] = [];
  for (const { text, index, start, calls: count } of finishedPrompts(calls)) {
    const first = calls[start];
    if (!first) continue;
    const { keys, at, model, usage } = first;
    const situation = { promptIndex: index, contextTokens: promptTokens(usage), earlierCalls: [...earlierCalls] };
    lessons.set(start, {
      sessionId,
      promptKey: keys[0],
      at,
      project,
      model,
      features: textFeatures(text),
      situation,
      calls: count,
    });
    earlierCalls.push(count);
  }
  return lessons;
}
