import { readTurnsOnTrial } from '../../store/turns.ts';
import { promptsOnTrial, summarizeCaps } from './caps.ts';
import { differenceOf, harmsIn, promptsStillNeeded } from './outcomes.ts';
import { OUTCOMES, type OutcomeId, type TrialSummary } from '../../../shared/api/trial.ts';
import { formatCount } from '../../../shared/format.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { readCostModel } from '../../accounting/payment.ts';
import { readKnownCurrency } from '../../store/plans.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import { readTrialPrompts, type TrialPrompt } from '../../store/trial.ts';
import { compare } from './compare.ts';

/** Costs and calls have long tails, so they are compared as logarithms. */
const VALUES: Record<OutcomeId, (prompt: TrialPrompt) => number> = {
  cost: ({ cost }) => Math.log(Math.max(cost, 1e-6)),
  calls: ({ calls }) => Math.log(calls),
  rereads: ({ rereads }) => rereads,
  failedEdits: ({ failedEdits }) => failedEdits,
  interruptions: ({ finished }) => 1 - finished,
};
/** Some re-reading is the known price of a checkpoint, and a warm one repays itself only after its prompt. */
const SIGNS_OF_HARM: readonly OutcomeId[] = ['calls', 'failedEdits', 'interruptions'];

export function readTrial(db: Db, now: number): TrialSummary {
  const costs = readCostModel(db, readKnownCurrency(db) ?? 'list');
  return {
    ...summarize(readTrialPrompts(db, now), costs, readSettings(db).trial),
    caps: summarizeCaps(promptsOnTrial(readTurnsOnTrial(db), costs, now)),
  };
}

export function summarize(
  all: readonly TrialPrompt[],
  costs: Pick<CostModel, 'currency' | 'describe'>,
  isOn: boolean,
): Omit<TrialSummary, 'caps'> {
  const paidAlike = all.filter(({ currency }) => currency === costs.currency);
  const compared = (Object.keys(OUTCOMES) as OutcomeId[]).flatMap((id) => {
    const prompts = id === 'cost' ? paidAlike : all;
    const comparison = compare(
      prompts.map((each) => ({ session: each.sessionId, isTreated: !each.withheld, value: VALUES[id](each) })),
    );
    return comparison ? { id, ...comparison } : [];
  });
  const harms = harmsIn(compared, SIGNS_OF_HARM);
  const morePrompts = promptsStillNeeded(all.length, compared.find(({ id }) => id === 'calls')?.margin);
  const withheld = sum(all.map((each) => each.withheld));
  return {
    isOn,
    currency: costs.currency,
    sessions: new Set(all.map(({ sessionId }) => sessionId)).size,
    prompts: { made: all.length - withheld, withheld },
    differences: compared.map(differenceOf),
    morePrompts,
    trialCost: costs.describe(Math.max(0, sum(paidAlike.map(({ forgone }) => forgone)))),
    isHarmful: harms !== '',
    verdict: verdictOn(harms, morePrompts),
  };
}

function verdictOn(harms: string, morePrompts: number): string {
  if (harms)
    return `Checkpoints are doing harm here: ${harms} rose by more than chance explains. The careful level makes fewer, and keeps more in view.`;
  if (morePrompts === 0) return 'No harm shows, and a change of a fifth in the calls would have.';
  return `It is too early to tell. A change of a fifth in the calls would show after about ${formatCount(morePrompts, 'more prompt')} with a checkpoint.`;
}
