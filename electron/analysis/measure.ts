// The heavy part of an analysis, for one file: read it, price its calls, and replay it under each strategy.
import type { AnalyzedStrategy, Figures } from '../../shared/api/analysis.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { promptTokens } from '../../shared/usage.ts';
import { TranscriptError } from '../clients/claude/transcripts/lines.ts';
import { finishedPrompts } from '../clients/claude/transcripts/prompts.ts';
import { readTranscript, type TranscriptRecording } from '../clients/claude/transcripts/read.ts';
import { dollarsAt, dollarsFor, priceOf } from '../core/cost/prices.ts';
import { textFeatures } from '../core/predictor/features.ts';
import type { PastPrompt } from '../accounting/forecasts/learning.ts';
import { createReplayForecaster } from './replay/replay-forecaster.ts';
import { replayRecording } from './replay/replay.ts';
import { messageOf } from '../base/user-error.ts';
import { costModelOf, type Method } from './method.ts';
import { figuresOfCall } from './figures.ts';

/** A way of sending a conversation: direct, under a strategy, or under `auto` through the mod. */
export type Arm = AnalyzedStrategy | 'off' | 'mod';

/** At list prices, and in the method's currency. */
export interface Replayed {
  usd: number;
  amount: number;
}

export interface MeasuredCall {
  id: string;
  at: number;
  recorded: Figures;
  /** Empty where the replay failed. */
  replayed: Partial<Record<Arm, Replayed>>;
  unpricedModels: string[];
  /** The start of the prompt that it is the first to answer. */
  prompt: string | null;
  /** That prompt as the predictor would learn it, if it finished. */
  lesson: PastPrompt | undefined;
}

export interface MeasuredConversation {
  sessionId: string;
  project: string | null;
  isMain: boolean;
  calls: MeasuredCall[];
}

export type MeasuredFile = { conversations: MeasuredConversation[]; warnings: string[] } | { whySkipped: string };

const PROMPT_CHARACTERS = 120;

export async function measureFile(path: string, method: Method): Promise<MeasuredFile> {
  try {
    const { recordings, warnings } = await readTranscript(path);
    const warn = (warning: string): void => void warnings.push(warning);
    return { conversations: recordings.map((recording) => measure(recording, method, warn)), warnings };
  } catch (error) {
    if (error instanceof TranscriptError) return { whySkipped: error.message };
    throw error;
  }
}

function measure(
  recording: TranscriptRecording,
  method: Method,
  warn: (warning: string) => void,
): MeasuredConversation {
  const { sessionId, project, conversationId, calls } = recording;
  const { prices } = method.policy;
  const isMain = conversationId === MAIN_CONVERSATION;
  const lessons = isMain ? lessonsIn(recording) : undefined;
  const costModel = costModelOf(method);
  const arms: Arm[] = ['off', ...method.strategies, ...(method.strategies.includes('auto') ? ['mod' as const] : [])];
  let replays: [Arm, Replayed[]][] = [];
  try {
    replays = arms.map((arm) => [arm, replay(recording, arm, method)]);
  } catch (error) {
    // As in the proxy, a fault in the engine costs the saving and nothing more.
    warn(`a conversation could not be replayed, so it shows no saving (${messageOf(error)})`);
  }
  return {
    sessionId,
    project,
    isMain,
    calls: calls.map((call, index) => ({
      id: call.id,
      at: call.at,
      recorded: figuresOfCall(call, calls[index - 1], prices, costModel),
      replayed: Object.fromEntries(replays.map(([arm, costs]) => [arm, costs[index]])),
      unpricedModels: [call, ...call.extraUsage].map(({ model }) => model).filter((model) => !priceOf(model, prices)),
      prompt: call.prompt?.slice(0, PROMPT_CHARACTERS).toWellFormed() ?? null,
      lesson: lessons?.get(index),
    })),
  };
}

function replay(recording: TranscriptRecording, arm: Arm, method: Method): Replayed[] {
  const policy = { ...method.policy, strategy: arm === 'mod' ? 'auto' : arm };
  const options = {
    forecaster: createReplayForecaster(),
    safeguarded: true,
    weights: method.plan.weights,
    viaMod: arm === 'mod',
  };
  const costModel = costModelOf(method);
  return replayRecording(recording, policy, options).map(({ model, usage }) => {
    const price = costModel.priceOf(model, promptTokens(usage));
    return { usd: dollarsFor(model, usage, policy.prices) ?? 0, amount: price ? dollarsAt(usage, price) : 0 };
  });
}

/** By the index of each prompt's first call. */
function lessonsIn({ sessionId, project, calls }: TranscriptRecording): Map<number, PastPrompt> {
  const lessons = new Map<number, PastPrompt>();
  const earlierCalls: number[] = [];
  for (const { text, index, start, calls: count } of finishedPrompts(calls)) {
    const first = calls[start];
    if (!first) continue;
    const { id: promptKey, at, model, usage } = first;
    const situation = { promptIndex: index, contextTokens: promptTokens(usage), earlierCalls: [...earlierCalls] };
    lessons.set(start, {
      sessionId,
      promptKey,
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
