// The heavy part of an analysis, for one file: read it, price its calls, and replay it under each strategy.
import type { AnalyzedStrategy, Figures } from '../../shared/api/analysis.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import type { Strategy } from '../../shared/strategies.ts';
import { promptTokens } from '../../shared/usage.ts';
import { TranscriptError } from '../clients/claude/transcripts/lines.ts';
import { finishedPrompts } from '../clients/claude/transcripts/prompts.ts';
import { readTranscript, type TranscriptRecording } from '../clients/claude/transcripts/read.ts';
import { dollarsFor, priceOf } from '../core/cost/prices.ts';
import { textFeatures } from '../core/predictor/features.ts';
import type { PastPrompt } from '../accounting/forecasts/learning.ts';
import { createReplayForecaster } from './replay/replay-forecaster.ts';
import { replayRecording } from './replay/replay.ts';
import { messageOf } from '../base/user-error.ts';
import type { Policy } from '../core/strategy/policy.ts';
import { figuresOfCall } from './figures.ts';

/** Plain data, as is all that crosses between threads. */
export interface Method {
  strategies: readonly AnalyzedStrategy[];
  /** The user's defaults. Its own strategy is not used. */
  policy: Policy;
}

export interface MeasuredCall {
  id: string;
  at: number;
  recorded: Figures;
  /** Under `off` and each strategy of the method. Empty where the replay failed. */
  replayedUsd: Partial<Record<Strategy, number>>;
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
  let replays: [Strategy, number[]][] = [];
  try {
    replays = ['off' as const, ...method.strategies].map((strategy) => [
      strategy,
      replayedUsd(recording, { ...method.policy, strategy }),
    ]);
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
      recorded: figuresOfCall(call, calls[index - 1], prices),
      replayedUsd: Object.fromEntries(replays.map(([strategy, dollars]) => [strategy, dollars[index]])),
      unpricedModels: [call, ...call.extraUsage].map(({ model }) => model).filter((model) => !priceOf(model, prices)),
      prompt: call.prompt?.slice(0, PROMPT_CHARACTERS).toWellFormed() ?? null,
      lesson: lessons?.get(index),
    })),
  };
}

function replayedUsd(recording: TranscriptRecording, policy: Policy): number[] {
  // Today's disk says nothing of the files as they were then.
  const played = replayRecording(recording, { ...policy, checkDisk: false }, { forecaster: createReplayForecaster() });
  return played.map(({ model, usage }) => dollarsFor(model, usage, policy.prices) ?? 0);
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
