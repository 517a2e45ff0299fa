// The chance that a run passes a benchmark's hidden tests. Of a task's text, only its length carries over to other repositories.
import type { TextFeatures } from './features.ts';

export interface PassModel {
  /** Log-odds on a task of typical length, for each model that was measured. */
  levels: Record<string, number>;
  perSize: number;
}

const TYPICAL_CHARACTERS = 1200;
/** No benchmark task is much shorter, so the trend is not followed below it. */
const FEWEST_CHARACTERS = 150;

export function relativeSize({ size }: TextFeatures): number {
  return Math.max(size, Math.log(FEWEST_CHARACTERS)) - Math.log(TYPICAL_CHARACTERS);
}

export function passRate(model: PassModel, features: TextFeatures, measuredModel: string): number {
  return typicalPassRate(model, measuredModel, model.perSize * relativeSize(features));
}

/** On a task of typical length. `shift` is added to the log-odds. */
export function typicalPassRate({ levels }: PassModel, measuredModel: string, shift = 0): number {
  return 1 / (1 + Math.exp(-(levels[measuredModel] ?? 0) - shift));
}
