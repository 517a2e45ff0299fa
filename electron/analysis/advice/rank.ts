// Prices each finding on the user's recent work, and ranks those that are worth a change.
import { setImmediate as pause } from 'node:timers/promises';
import type { Advice, ShareRange } from '../../../shared/api/advice.ts';
import type { Finding, Review, Work } from '../../clients/interfaces/adviser.ts';
import { LEAST_SHARE } from '../../core/use/enough.ts';
import { type Bound, estimatedCost } from '../../core/use/estimates.ts';
import { costOfAll, costOfCalls } from '../../core/use/pricing.ts';

/** The service's streams share the thread, and get their turn after so many calls have been priced. */
const CALLS_BETWEEN_PAUSES = 2000;

export interface Ranking {
  /** Largest saving first. */
  pieces: { advice: Advice; finding: Finding }[];
  togetherShare: number;
  togetherRange: ShareRange | null;
}

type Saving = Record<Bound, number>;

const rangeOf = ({ low, high }: Saving): ShareRange | null => (high - low > 1e-9 ? { low, high } : null);

export async function rank(review: Review, work: Work): Promise<Ranking> {
  const whole = costOfAll(work.recent, work.costs);
  const worthwhile: { finding: Finding; alone: Saving }[] = [];
  for (const finding of whole > 0 ? review.findings() : []) {
    const alone = await shareSaved([finding], review, work, whole);
    if (alone.low >= LEAST_SHARE) worthwhile.push({ finding, alone });
  }

  const pieces: Ranking['pieces'] = [];
  let together: Saving = { low: 0, middle: 0, high: 0 };
  for (const { finding, alone } of worthwhile.sort((a, b) => b.alone.middle - a.alone.middle)) {
    const { remedy, ...words } = finding;
    const before = together.middle;
    together = await shareSaved([...pieces.map((piece) => piece.finding), finding], review, work, whole);
    const advice = {
      ...words,
      savedShare: alone.middle,
      savedRange: rangeOf(alone),
      saved: work.costs.describe(alone.middle * whole),
      addedShare: together.middle - before,
      canApply: remedy.kind === 'settings',
      byHand: remedy.kind === 'by-hand' ? remedy.steps : null,
    };
    pieces.push({ advice, finding });
  }
  return { pieces, togetherShare: together.middle, togetherRange: rangeOf(together) };
}

async function shareSaved(
  findings: Finding[],
  review: Review,
  { recent, costs }: Work,
  whole: number,
): Promise<Saving> {
  const callsOf = review.callsAfter(findings);
  const saved = { low: 0, middle: 0, high: 0 };
  let priced = Infinity;
  for (const conversation of recent) {
    if (priced >= CALLS_BETWEEN_PAUSES) priced = await pause(0);
    const calls = callsOf(conversation);
    if (calls === conversation.calls) continue;
    const [before, after] = [costOfCalls(conversation.calls, costs), estimatedCost(calls, costs)];
    saved.low += (before - after.high) / whole;
    saved.middle += (before - after.middle) / whole;
    saved.high += (before - after.low) / whole;
    priced += calls.length;
  }
  return saved;
}
