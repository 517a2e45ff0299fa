import type { Forecaster } from '../../core/engine/ports.ts';
import { outcomesOf, remainingCalls } from '../../core/predictor/calls.ts';
import { textFeatures } from '../../core/predictor/features.ts';
import { SHIPPED, shippedScore } from '../../core/predictor/shipped.ts';

/** For one replay of one conversation: the shipped model, which stores and learns nothing. */
export function createReplayForecaster(): Forecaster {
  const callsByPrompt = new Map<string, number>();
  let current: { promptKey: string; results: number[] } | undefined;
  return {
    callsToCome({ promptKey, prompt, promptIndex, contextTokens, model, callsSoFar }) {
      if (current?.promptKey !== promptKey) {
        const earlierCalls = [...callsByPrompt].flatMap(([key, calls]) => (key === promptKey ? [] : [calls]));
        const score = shippedScore(textFeatures(prompt), { promptIndex, contextTokens, earlierCalls }, model);
        current = { promptKey, results: outcomesOf(SHIPPED.calls.context, score) };
      }
      return remainingCalls(current.results, callsSoFar);
    },
    observe: ({ promptKey, callsSoFar }) => void callsByPrompt.set(promptKey, callsSoFar + 1),
  };
}
