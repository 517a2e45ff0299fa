// The model as `npm run train` left it.
import type { Accuracy, Range } from '../../../shared/api/prediction.ts';
import { type CallsModel, callsVector, scoreOf } from './calls.ts';
import type { CostRatios, TypicalTokens } from './cost.ts';
import type { Situation, TextFeatures } from './features.ts';
import { type Family, familyOf } from './models.ts';
import type { PassModel } from './pass-rate.ts';
import trained from './weights.json' with { type: 'json' };

/** How a family's calls compare with Opus's on like work, in logarithms. */
export interface FamilyShift {
  shift: number;
  standardError: number;
}

export interface Weights {
  credit: string;
  /** For a prompt whose place in its session is not known, and for one whose place is. */
  calls: { text: CallsModel; context: CallsModel };
  families: Record<Family, FamilyShift>;
  pass: PassModel;
  /** The share of small benchmark tasks that Haiku passed. */
  smallTaskPassRate: number;
  tokens: TypicalTokens;
  /** From a simulated cost to a real one, at each quantile. */
  costCorrection: Range;
  costRatios: CostRatios;
  /** Of the model with context, cross-validated. */
  accuracy: Accuracy;
}

export const SHIPPED: Weights = trained;

export function callsModelFor(situation: Situation | undefined): CallsModel {
  return situation ? SHIPPED.calls.context : SHIPPED.calls.text;
}

export function shippedScore(features: TextFeatures, situation: Situation | undefined, model: string): number {
  const { shift } = SHIPPED.families[familyOf(model) ?? 'opus'];
  return scoreOf(callsModelFor(situation), callsVector(features, situation)) + shift;
}
