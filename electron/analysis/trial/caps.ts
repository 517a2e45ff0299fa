// What caps did to the prompts that the lot gave them, against those from which it withheld them.
import type { CapTrial, OutcomeId } from '../../../shared/api/trial.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { formatCount, formatPercent } from '../../../shared/format.ts';
import { lotOf } from '../../accounting/caps/keeper.ts';
import { workOf } from '../../accounting/caps/saving.ts';
import { costOfWork } from '../../core/caps/estimate.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { LIVE_MS } from '../../store/sessions.ts';
import type { StoredTurn } from '../../store/turns.ts';
import { compare } from './compare.ts';
import { type Compared, differenceOf, harmsIn, promptsStillNeeded } from './outcomes.ts';

/** A typed prompt, with its subagents and the turns that their reports started. */
export interface CapPrompt {
  sessionId: string;
  caps: string;
  isCapped: boolean;
  /** Not a number where a model has no price. */
  cost: number;
  calls: number;
  failedEdits: number;
  isInterrupted: boolean;
}

/** Costs and calls have long tails, so they are compared as logarithms. A prompt with no finite value is left out. */
const VALUES: [OutcomeId, (prompt: CapPrompt) => number][] = [
  ['cost', ({ cost }) => Math.log(cost)],
  ['calls', ({ calls }) => Math.log(calls)],
  ['failedEdits', ({ failedEdits }) => failedEdits],
  ['interruptions', ({ isInterrupted }) => Number(isInterrupted)],
];
/** More calls do no harm where they cost less. */
const SIGNS_OF_HARM: readonly OutcomeId[] = ['cost', 'failedEdits', 'interruptions'];

/** A prompt enters once a cap is first due in it, which is before the two groups differ. One still at work is left out. */
export function promptsOnTrial(turns: readonly StoredTurn[], costs: CostModel, now: number): CapPrompt[] {
  return [...Map.groupBy(turns, ({ prompt }) => prompt)].flatMap(([prompt, own]) => {
    const entered = own.find(({ trial }) => trial !== null);
    if (!entered?.trial || own.some(({ endedAt, at }) => endedAt === null && now - at < LIVE_MS)) return [];
    const main = own.filter(({ conversationId }) => conversationId === MAIN_CONVERSATION);
    return {
      sessionId: entered.sessionId,
      caps: entered.trial,
      isCapped: lotOf(prompt) === 'capped',
      cost: sum(own.map((turn) => costOfWork(workOf(turn), costs) ?? Number.NaN)),
      calls: sum(own.map(({ calls }) => calls)),
      failedEdits: sum(own.map(({ failedEdits }) => failedEdits)),
      isInterrupted: main.some(({ isInterrupted, endedAt }) => isInterrupted || endedAt === null),
    };
  });
}

export function summarizeCaps(all: readonly CapPrompt[]): CapTrial[] {
  return [...Map.groupBy(all.toReversed(), ({ caps }) => caps)].map(([caps, prompts]) => {
    const compared = VALUES.flatMap(([id, valueIn]) => {
      const observed = prompts.map((each) => ({
        session: each.sessionId,
        isTreated: each.isCapped,
        value: valueIn(each),
      }));
      const comparison = compare(observed.filter(({ value }) => Number.isFinite(value)));
      return comparison ? { id, ...comparison } : [];
    });
    const cost = compared.find(({ id }) => id === 'cost');
    const [harms, morePrompts] = [harmsIn(compared, SIGNS_OF_HARM), promptsStillNeeded(prompts.length, cost?.margin)];
    const capped = prompts.filter(({ isCapped }) => isCapped).length;
    return {
      caps,
      sessions: new Set(prompts.map(({ sessionId }) => sessionId)).size,
      prompts: { capped, withheld: prompts.length - capped },
      differences: compared.map(differenceOf),
      morePrompts,
      isHarmful: harms !== '',
      verdict: verdictOn(cost, harms, morePrompts),
    };
  });
}

function verdictOn(cost: Compared | undefined, harms: string, morePrompts: number): string {
  const isSaving = cost !== undefined && cost.value < -cost.wideMargin;
  const saving = isSaving && `These caps take about ${formatPercent(-Math.expm1(cost.value))} off a prompt’s cost`;
  if (harms)
    return `${saving ? `${saving}, but` : 'These caps are doing harm:'} ${harms} rose by more than chance explains.`;
  if (saving) return `${saving}, and no harm shows so far.`;
  if (morePrompts === 0) return 'No saving shows, and one of a fifth would have.';
  return `It is too early to tell. A change of a fifth in the cost would show after about ${formatCount(morePrompts, 'more prompt')}.`;
}
