// What the trial of checkpoints and that of caps do alike with their two groups.
import { type Difference, OUTCOMES, type OutcomeId } from '../../../shared/api/trial.ts';
import type { Comparison } from './compare.ts';

export type Compared = Comparison & { id: OutcomeId };

const ROUNDING = 1e-9;
const WANTED_MARGIN = Math.log(1.2);
/** Of the logarithm of a prompt's calls, in public sessions. It stands in until the user's own is known. */
const USUAL_SPREAD = 1.1;

export function differenceOf({ id, value, margin }: Compared): Difference {
  const shown = OUTCOMES[id].kind === 'ratio' ? Math.expm1 : (each: number): number => each;
  return { id, value: shown(value), low: shown(value - margin), high: shown(value + margin) };
}

/** Those of `signs` that rose, as a list in words. The summary is looked at again and again, so this takes the wider interval. */
export function harmsIn(compared: readonly Compared[], signs: readonly OutcomeId[]): string {
  const risen = compared.filter(({ id, value, wideMargin }) => signs.includes(id) && value > wideMargin + ROUNDING);
  return new Intl.ListFormat('en-GB').format(risen.map(({ id }) => OUTCOMES[id].label.toLowerCase()));
}

/** How many more prompts it takes until a change of a fifth would show, in an outcome that has this margin now. */
export function promptsStillNeeded(prompts: number, margin: number | undefined): number {
  const needed =
    margin === undefined ? ((2 * 1.96 * USUAL_SPREAD) / WANTED_MARGIN) ** 2 : prompts * (margin / WANTED_MARGIN) ** 2;
  return Math.max(0, Math.ceil((needed - prompts) / 10) * 10);
}
