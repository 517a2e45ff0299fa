// What to do with a request under each strategy: make a checkpoint, hold off, or send the full history again.
import type { Decision } from '../../../shared/calls.ts';
import { projects, type Strategy } from '../../../shared/strategies.ts';
import type { Comparison } from './compare.ts';

const DEFECTS = {
  'files-deleted': 'Files that the last checkpoint named had been deleted, so they were saved again.',
  'auto-mode': "A safety check now reads the agent's calls, so those that had been folded were brought back.",
  'request-size': 'The images in the request were close to what the API takes, so the older ones were saved to files.',
};
export type Defect = keyof typeof DEFECTS;

/** What the guards have found. They come before any question of cost. */
export interface Guards {
  /** Why the form in force cannot go on, whatever a new one costs. */
  defect: Defect | undefined;
  /** Why no checkpoint can be made now. */
  obstacle: Decision | undefined;
  /** Why `auto` should not make one now, though it could. */
  badMoment: Decision | undefined;
  /** Set where the API would not take the client's whole history. */
  cannotRestore: Decision | undefined;
}

/** Sizes are in real tokens. */
export interface Situation extends Guards {
  strategy: Strategy;
  /** What Plateau has changed in the form now in force, and the strategy under which it made the checkpoint. */
  changed: 'nothing' | 'thinking' | 'compressed' | 'projected';
  projectedUnder: Strategy | undefined;
  contextTokens: number;
  /** What a checkpoint would take out, apart from the newest reply's thinking. */
  removedTokens: number;
  /** Infinite unless the user or the strategy has set one. */
  ceiling: number;
  cacheIsCold: boolean;
  comparison: Comparison;
  stake: number;
  /** Words an amount in the user's currency. */
  describe(this: void, amount: number): string;
}

/** Sizes are estimates, so a smaller gain may be none. */
const LEAST_REMOVED_TOKENS = 1000;
/** At the ceiling a cut must win this share of it, or it would be made again on the next call. */
const LEAST_SHARE_OF_CEILING = 0.15;

const WITHOUT_THINKING = 'less any thinking done while it was changed, which the API would refuse.';

const thousands = (tokens: number): string => `${Math.round(tokens / 1000)}K`;

export const hold = (reason: string, detail: string): Decision => ({ action: 'hold', reason, detail });
export const pass = (reason: string, detail: string): Decision => ({ action: 'pass', reason, detail });
const cut = (reason: string, detail: string): Decision => ({ action: 'cut', reason, detail });
const restore = (reason: string, detail: string): Decision => ({ action: 'restore', reason, detail });

export const NOTHING_TO_FOLD = hold('little-to-fold', 'Nothing new is worth folding yet.');

export function decide(situation: Situation): Decision {
  const { strategy, changed, obstacle, defect, cannotRestore } = situation;
  // The safety check's sight cannot wait until a checkpoint is possible.
  if (obstacle && defect === 'auto-mode') return restore(defect, DEFECTS[defect]);
  if (projects(strategy)) return obstacle ?? decideToProject(situation);
  if (strategy === 'compress' && changed !== 'projected')
    return pass('compress-only', 'Projection is off; new output is compressed.');
  if (changed === 'thinking') return pass('untouched', `Sent in full, ${WITHOUT_THINKING}`);
  if (changed === 'nothing') return pass('untouched', 'Sent with nothing folded or compressed.');
  if (cannotRestore) return (obstacle ? undefined : forcedCut(situation)) ?? cannotRestore;
  return restore(
    'switched-off',
    `Projection was switched off, so the full history was sent again, ${WITHOUT_THINKING}`,
  );
}

function decideToProject(situation: Situation): Decision {
  const { strategy, contextTokens, removedTokens, ceiling } = situation;
  if (strategy === 'constant') return cut('constant', 'This strategy projects on every call.');
  if (strategy === 'project' && situation.projectedUnder !== 'project')
    return cut('asked', 'A checkpoint was made at once, as asked.');
  const forced = forcedCut(situation);
  if (forced) return forced;
  if (strategy === 'auto') return removedTokens < LEAST_REMOVED_TOKENS ? NOTHING_TO_FOLD : byCost(situation);
  return contextTokens > ceiling
    ? NOTHING_TO_FOLD
    : hold('under-ceiling', `The context is under the ceiling of ${thousands(ceiling)} tokens.`);
}

function forcedCut({ defect, contextTokens, removedTokens, ceiling }: Situation): Decision | undefined {
  if (defect) return cut(defect, DEFECTS[defect]);
  if (contextTokens <= ceiling || removedTokens < ceiling * LEAST_SHARE_OF_CEILING) return undefined;
  return cut(
    'ceiling',
    `The context passed the ceiling of ${thousands(ceiling)} tokens; ${thousands(removedTokens)} were folded.`,
  );
}

function byCost({ comparison, stake, removedTokens, cacheIsCold, badMoment, describe }: Situation): Decision {
  const { withCut, withoutCut, atRisk } = comparison;
  const calls = Math.ceil(comparison.calls) + 1;
  const sides = `Over the next ${calls} calls: about ${describe(withCut)} with a cut of ${thousands(removedTokens)} tokens, and ${describe(withoutCut)} without.`;
  if (withCut >= withoutCut) return hold('not-yet', sides);
  if (badMoment) return hold(badMoment.reason, `${sides} ${badMoment.detail}`);
  if (cacheIsCold) return cut('cold-cache', `The cache had gone cold. ${sides}`);
  if (atRisk > stake)
    return hold('too-risky', `${sides} But it could lose ${describe(atRisk)} if the session ended soon.`);
  return cut('pays', sides);
}
