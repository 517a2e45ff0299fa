// The tokens that a call typically takes, and how near the cost that follows from them comes to real prompts' own.
import { LISTED } from '../../models/catalog.ts';
import type { Accuracy, Range } from '../../../shared/api/prediction.ts';
import { NO_USAGE } from '../../../shared/usage.ts';
import { initialScale } from '../../models/catalog.ts';
import { listPrices } from '../../core/cost/cost-model.ts';
import { dollarsFor } from '../../core/cost/prices.ts';
import { callsRange } from '../../core/predictor/calls.ts';
import { directCost, type TypicalTokens } from '../../core/predictor/cost.ts';
import { DEFAULT_MODEL } from '../../core/predictor/models.ts';
import { accuracyOf, mapRange, rangeOf } from '../../core/predictor/statistics.ts';
import type { HeldOut } from './calls.ts';
import { foldsOf, type RealPrompt } from './data.ts';

/** Some clients logged only the count with which each reply's stream began. */
const LEAST_OUTPUT_PER_CALL = 30;

/** Its model counts tokens as the current ones do, and its client logged them all. */
function isLikeToday({ model, output_tokens, calls }: RealPrompt): boolean {
  return initialScale(model ?? '') === 1 && (output_tokens ?? 0) > calls * LEAST_OUTPUT_PER_CALL;
}

function written({ input_tokens, cache_write_tokens }: RealPrompt): number {
  return (input_tokens ?? 0) + (cache_write_tokens ?? 0);
}

export function typicalTokens(prompts: readonly RealPrompt[]): TypicalTokens {
  const recent = prompts.filter(isLikeToday);
  const median = (rows: readonly RealPrompt[], value: (prompt: RealPrompt) => number): number =>
    Math.round(rangeOf(rows.map(value)).p50);
  const first = recent.filter(({ situation }) => situation.promptIndex === 0);
  const later = recent.filter(({ situation }) => situation.promptIndex > 0);
  return {
    opening: median(first, ({ situation }) => situation.contextTokens),
    addedPerCall: median(later, (prompt) => written(prompt) / prompt.calls),
    outputPerCall: median(recent, ({ output_tokens, calls }) => (output_tokens ?? 0) / calls),
  };
}

interface CostTrial extends RealPrompt {
  /** From the forecast's calls and typical tokens alone. */
  simulated: Range;
  /** The prompt's real tokens, priced as the default model's. */
  actual: number;
}

export function costTrials(forecasts: readonly HeldOut[], tokens: TypicalTokens): CostTrial[] {
  return forecasts
    .filter(({ prompt }) => isLikeToday(prompt))
    .map(({ prompt, model, score }) => {
      const cachedContext = prompt.situation.promptIndex > 0 ? prompt.situation.contextTokens : undefined;
      const usage = {
        ...NO_USAGE,
        cacheWrite5m: written(prompt),
        cacheRead: prompt.cache_read_tokens ?? 0,
        output: prompt.output_tokens ?? 0,
      };
      return {
        ...prompt,
        simulated: mapRange(callsRange(model, score), (calls) =>
          directCost({ model: DEFAULT_MODEL, calls, cachedContext }, tokens, listPrices(LISTED)),
        ),
        actual: dollarsFor(DEFAULT_MODEL, usage, LISTED) ?? 0,
      };
    });
}

/** Real calls vary in size and sometimes miss the cache. These factors put each simulated quantile where it belongs. */
export function costCorrection(trials: readonly CostTrial[]): Range {
  const factor = (level: keyof Range): number =>
    rangeOf(trials.map(({ actual, simulated }) => actual / simulated[level]))[level];
  return { p10: factor('p10'), p50: factor('p50'), p90: factor('p90') };
}

export function accuracyOfCosts(trials: readonly CostTrial[]): Accuracy {
  return accuracyOf(
    foldsOf(trials).flatMap(({ training, heldOut }) => {
      const correction = costCorrection(training);
      return heldOut.map(({ simulated, actual }) => ({
        expected: mapRange(simulated, (usd, level) => usd * correction[level]),
        actual,
      }));
    }),
  );
}
