import { type Difference, OUTCOMES, type OutcomeId, type TrialSummary } from '../../../shared/api/trial.ts';
import { formatCount } from '../../../shared/format.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { readCostModel } from '../../accounting/payment.ts';
import { readKnownCurrency } from '../../store/plans.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import { readTrialPrompts, type TrialPrompt } from '../../store/trial.ts';
import { type Comparison, compare } from './compare.ts';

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
const ROUNDING = 1e-9;
const WANTED_MARGIN = Math.log(1.2);
/** Of the logarithm of a prompt's calls, in public sessions. It stands in until the user's own is known. */
const USUAL_SPREAD = 1.1;

export function readTrial(db: Db, now: number): TrialSummary {
  return summarize(
    readTrialPrompts(db, now),
    readCostModel(db, readKnownCurrency(db) ?? 'list'),
    readSettings(db).trial,
  );
}

export function summarize(
  all: readonly TrialPrompt[],
  costs: Pick<CostModel, 'currency' | 'describe'>,
  isOn: boolean,
): TrialSummary {
  const paidAlike = all.filter(({ currency }) => currency === costs.currency);
  const compared = (Object.keys(OUTCOMES) as OutcomeId[]).flatMap((id) => {
    const prompts = id === 'cost' ? paidAlike : all;
    const comparison = compare(
      prompts.map((each) => ({ session: each.sessionId, isTreated: !each.withheld, value: VALUES[id](each) })),
    );
    return comparison ? { id, ...comparison } : [];
  });
  // The summary is looked at again and again, so harm takes the wider interval.
  const harms = compared.filter(
    ({ id, value, wideMargin }) => SIGNS_OF_HARM.includes(id) && value > wideMargin + ROUNDING,
  );
  const margin = compared.find(({ id }) => id === 'calls')?.margin;
  const needed =
    margin === undefined
      ? ((2 * 1.96 * USUAL_SPREAD) / WANTED_MARGIN) ** 2
      : all.length * (margin / WANTED_MARGIN) ** 2;
  const morePrompts = Math.max(0, Math.ceil((needed - all.length) / 10) * 10);
  const withheld = sum(all.map((each) => each.withheld));
  return {
    isOn,
    currency: costs.currency,
    sessions: new Set(all.map(({ sessionId }) => sessionId)).size,
    prompts: { made: all.length - withheld, withheld },
    differences: compared.map(differenceOf),
    morePrompts,
    trialCost: costs.describe(Math.max(0, sum(paidAlike.map(({ forgone }) => forgone)))),
    isHarmful: harms.length > 0,
    verdict: verdictOn(
      harms.map(({ id }) => OUTCOMES[id].label.toLowerCase()),
      morePrompts,
    ),
  };
}

function differenceOf({ id, value, margin }: Comparison & { id: OutcomeId }): Difference {
  const shown = OUTCOMES[id].kind === 'ratio' ? Math.expm1 : (each: number): number => each;
  return { id, value: shown(value), low: shown(value - margin), high: shown(value + margin) };
}

function verdictOn(harms: readonly string[], morePrompts: number): string {
  if (harms.length > 0)
    return `Checkpoints are doing harm here: ${new Intl.ListFormat('en-GB').format(harms)} rose by more than chance explains. The careful level makes fewer, and keeps more in view.`;
  if (morePrompts === 0) return 'No harm shows, and a change of a fifth in the calls would have.';
  return `It is too early to tell. A change of a fifth in the calls would show after about ${formatCount(morePrompts, 'more prompt')} with a checkpoint.`;
}
