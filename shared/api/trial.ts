// What checkpoints and caps do to this user's own work. It holds counts and ratios alone, so it can be published as it is.
import { z } from 'zod';
import { formatCount, formatPercent } from '../format.ts';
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

/** With checkpoints, or caps, against without: as a share for a `ratio`, and for each prompt for a `count`. The interval is 95%. */
const differenceSchema = z.object({
  id: z.enum(Object.keys(OUTCOMES) as OutcomeId[]),
  value: z.number(),
  low: z.number(),
  high: z.number(),
});
export type Difference = z.infer<typeof differenceSchema>;

const capTrialSchema = z.object({
  /** In words. Each set of caps is judged apart. */
  caps: z.string(),
  sessions: z.number(),
  prompts: z.object({ capped: z.number(), withheld: z.number() }),
  differences: z.array(differenceSchema),
  /** Until a change of a fifth in the cost would show. */
  morePrompts: z.number(),
  isHarmful: z.boolean(),
  verdict: z.string(),
});
export type CapTrial = z.infer<typeof capTrialSchema>;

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
  /** The latest first. All other fields are about checkpoints. */
  caps: z.array(capTrialSchema),
});
export type TrialSummary = z.infer<typeof summarySchema>;

export const trialApi = { summary: route('trial.summary', z.void(), summarySchema) };

export const TRIAL_DESCRIPTION =
  'By lot, half of your prompts go without checkpoints, and half without caps, and Plateau compares what follows. Checkpoints are withheld only through the proxy.';

export function describeCheckpointGroups({ prompts, sessions, trialCost }: TrialSummary): string {
  return `${formatCount(prompts.made, 'prompt')} had a checkpoint and ${formatCount(prompts.withheld)} had none, in ${formatCount(sessions, 'session')}. Withholding has cost about ${trialCost}.`;
}

export function describeCapGroups({ caps, prompts, sessions }: CapTrial): string {
  return `With ${caps}: ${formatCount(prompts.capped, 'prompt')} capped and ${formatCount(prompts.withheld)} not, in ${formatCount(sessions, 'session')}.`;
}

export function formatDifference({ id }: Difference, value: number): string {
  const size = OUTCOMES[id].kind === 'ratio' ? formatPercent(Math.abs(value)) : Math.abs(value).toFixed(2);
  return `${value < 0 ? '−' : '+'}${size}`;
}

export function formatInterval(difference: Difference): string {
  return `${formatDifference(difference, difference.low)} to ${formatDifference(difference, difference.high)}`;
}
