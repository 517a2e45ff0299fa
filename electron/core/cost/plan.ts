// The cost model of a plan. Its unit is a dollar's worth of plain input, so models weigh as their list prices do.
import { formatUse, type Limit, type PlanWeights, type TokenWeights } from '../../../shared/plan.ts';
import type { CostModel } from './cost-model.ts';
import { type Catalog, priceOf } from './prices.ts';

export function planCosts(weights: TokenWeights, catalog: Catalog, limits: readonly Limit[] = []): CostModel {
  return {
    currency: 'plan',
    priceOf(model, prompt, standIn) {
      const input = (priceOf(model, catalog, prompt) ?? standIn)?.input;
      if (input === undefined) return undefined;
      const write = input * weights.write;
      return {
        input,
        cacheRead: input * weights.read,
        cacheWrite5m: write,
        cacheWrite1h: write,
        output: input * weights.output,
      };
    },
    describe: (use) => formatUse(use, limits),
  };
}

/** Plan use before the weights that are learnt, so that what is stored stays right when they move. */
export interface Unweighted {
  written: number;
  read: number;
  output: number;
}

export const NO_USE: Readonly<Unweighted> = { written: 0, read: 0, output: 0 };

export function addUse(a: Unweighted, b: Unweighted, times = 1): Unweighted {
  return { written: a.written + times * b.written, read: a.read + times * b.read, output: a.output + times * b.output };
}

export function weighted({ written, read, output }: Unweighted, weights: PlanWeights): number {
  return written + read * weights.read + output * weights.output;
}
