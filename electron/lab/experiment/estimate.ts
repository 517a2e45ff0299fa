// A rough forecast of the bill. No live run stands behind it: the sizes are the post's means, rounded up, and a guess for T5.
import { LISTED } from '../../models/catalog.ts';
import type { AgentName, ArmName, Design } from '../../../shared/experiment.ts';
import { NO_USAGE } from '../../../shared/usage.ts';
import { dollarsFor } from '../../core/cost/prices.ts';
import { sum } from '../../core/predictor/statistics.ts';
import type { Slot } from '../../analysis/experiment/plan.ts';
import { tierOf } from './task.ts';

interface Size {
  calls: number;
  outputTokens: number;
}

const T4: Size = { calls: 18, outputTokens: 11_000 };
const SIZES: Record<string, Size> = {
  T2: { calls: 7, outputTokens: 1400 },
  T3: { calls: 9, outputTokens: 2800 },
  T4,
  T5: { calls: 90, outputTokens: 20_000 },
};
const PREAMBLE_TOKENS: Record<AgentName, number> = { loop: 1500, claude: 17_000 };
/** Today's models think, which the post's did not. Results add about as much to the history as replies do. */
const THINKING_FACTOR = 2;
const HISTORY_FACTOR = 2;
const PROJECTED_TOKENS = 20_000;
const SPREAD = { low: 0.5, high: 3 };

function runUsd({ agent, model }: Design, arm: ArmName, { calls, outputTokens }: Size): number {
  const output = (outputTokens * THINKING_FACTOR) / calls;
  const added = output * HISTORY_FACTOR;
  const preamble = PREAMBLE_TOKENS[agent];
  const bills = Array.from({ length: calls }, (_, call) => {
    const cached = call === 0 ? 0 : preamble + (arm === 'constant' ? 0 : added * (call - 1));
    const history = arm === 'constant' ? Math.min(added * call, PROJECTED_TOKENS) : added * call;
    return (
      dollarsFor(
        model,
        { ...NO_USAGE, cacheRead: cached, cacheWrite5m: preamble + history - cached, output },
        LISTED,
      ) ?? 0
    );
  });
  return sum(bills);
}

export function estimateUsd(design: Design, slots: readonly Slot[]): { likely: number; low: number; high: number } {
  const likely = sum(slots.map(({ task, arm }) => runUsd(design, arm.name, SIZES[tierOf(task)] ?? T4)));
  return { likely, low: likely * SPREAD.low, high: likely * SPREAD.high };
}
