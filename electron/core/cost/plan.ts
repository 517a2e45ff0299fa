// The cost model of a plan. Its unit is a dollar's worth of plain input, so models weigh as their list prices do.
import { formatUse, type Limit, type PlanWeights, WRITE_WEIGHT } from '../../../shared/plan.ts';
import { type Price, promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from './cost-model.ts';
import { priceOf } from './prices.ts';

type OwnPrices = Readonly<Record<string, Price>>;

export function planCosts(weights: PlanWeights, ownPrices: OwnPrices = {}, limits: readonly Limit[] = []): CostModel {
  return {
    currency: 'plan',
    priceOf(model, prompt) {
      const input = priceOf(model, ownPrices, prompt)?.input;
      if (input === undefined) return undefined;
      const write = input * WRITE_WEIGHT;
      return {
        input,
        cacheRead: input * weights.read,
        cacheWrite5m: write,
        cacheWrite1h: write,
        output: input * weights.output,
      };
    },
    describe: (use) => formatUse(use, limits[0]?.size ?? null),
  };
}

/** Plan use before the weights that are learnt, so that what is stored stays right when they move. */
export interface Unweighted {
  written: number;
  read: number;
  output: number;
}

export const NO_USE: Readonly<Unweighted> = { written: 0, read: 0, output: 0 };

/** Nothing for a model with no price. */
export function unweighted(model: string, usage: Usage, ownPrices: OwnPrices): Unweighted {
  const unit = (priceOf(model, ownPrices, promptTokens(usage))?.input ?? 0) / 1e6;
  const written = usage.input + WRITE_WEIGHT * (usage.cacheWrite5m + usage.cacheWrite1h);
  return { written: unit * written, read: unit * usage.cacheRead, output: unit * usage.output };
}

export function addUse(a: Unweighted, b: Unweighted, times = 1): Unweighted {
  return { written: a.written + times * b.written, read: a.read + times * b.read, output: a.output + times * b.output };
}

export function weighted({ written, read, output }: Unweighted, weights: PlanWeights): number {
  return written + read * weights.read + output * weights.output;
}
