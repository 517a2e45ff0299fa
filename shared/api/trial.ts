// What checkpoints do to this user's own work. It holds counts and ratios alone, so it can be published as it is.
import { z } from 'zod';
import { formatPercent } from '../format.ts';
import { currencySchema } from '../plan.ts';
import { route } from './route.ts';

export const OUTCOMES = {
  cost: { label: 'Cost', kind: 'ratio' },
  calls: { label: 'Calls until the prompt ends', kind: 'ratio' },
  rereads: { label: 'Re-reads', kind: 'count' },
  failedEdits: { label: 'Failed edits', kind: 'count' },
  interruptions: { label: 'Interruptions', kind: 'count' },
} as const;
export type OutcomeId = keyof typeof OUTCOMES;

/** With checkpoints against without: as a share for a `ratio`, and for each prompt for a `count`. The interval is 95%. */
const differenceSchema = z.object({
  id: z.enum(Object.keys(OUTCOMES) as OutcomeId[]),
  value: z.number(),
  low: z.number(),
  high: z.number(),
});
export type Difference = z.infer<typeof differenceSchema>;

const summarySchema = z.object({
  isOn: z.boolean(),
  currency: currencySchema,
  sessions: z.number(),
  prompts: z.object({ made: z.number(), withheld: z.number() }),
  /** Empty until both groups have enough sessions. */
  differences: z.array(differenceSchema),
  /** Until a change of a fifth in the calls would show. */
  morePrompts: z.number(),
  /** What the withheld checkpoints would have saved, by the cost model. */
  trialCost: z.string(),
  isHarmful: z.boolean(),
  verdict: z.string(),
});
export type TrialSummary = z.infer<typeof summarySchema>;

export const trialApi = { summary: route('trial.summary', z.void(), summarySchema) };

export const TRIAL_DESCRIPTION =
  'Plateau withholds half of the checkpoints that it would make, by lot, each until its prompt ends, and compares what follows. It runs through the proxy only.';

export function formatDifference({ id }: Difference, value: number): string {
  const size = OUTCOMES[id].kind === 'ratio' ? formatPercent(Math.abs(value)) : Math.abs(value).toFixed(2);
  return `${value < 0 ? '−' : '+'}${size}`;
}
