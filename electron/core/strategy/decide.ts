// Whether to make a checkpoint on this call. All sizes are in real tokens.
import type { Decision } from '../../../shared/calls.ts';
import { projects, type Strategy } from '../../../shared/strategies.ts';
import type { Tuning } from './tuning.ts';

const DEFECTS = {
  'files-deleted': 'Files that the last checkpoint named had been deleted, so they were saved again.',
  'auto-mode': "Auto mode's safety check reads the agent's calls, so those that had been folded were brought back.",
  'request-size': 'The images in the request were close to what the API takes, so the older ones were saved to files.',
};
export type Defect = keyof typeof DEFECTS;

export interface Situation {
  strategy: Strategy;
  tuning: Tuning;
  /** What Plateau has changed in the form now in force. */
  changed: 'nothing' | 'compressed' | 'projected';
  /** The strategy under which the checkpoint in force was made. */
  projectedUnder: Strategy | undefined;
  /** Why the form in force cannot go on, whatever a new one costs. */
  defect: Defect | undefined;
  /** The API would take the client's whole history. */
  fullHistoryFits: boolean;
  /** Why no checkpoint can be made now. */
  obstacle: Decision | undefined;
  midLoop: boolean;
  /** For how many rounds now the agent has only read, with no edit, check or answer. */
  readingRounds: number;
  contextTokens: number;
  /** Infinite unless the user or the strategy has set one. */
  ceiling: number;
  /** The size at which the client compacts by itself, and how fast the context grows with each call. */
  compactsAt: number;
  growthPerCall: number;
  /** It has grown to that size before. */
  hasFilledContext: boolean;
  /** A safety check reads the agent's calls, so a checkpoint cannot fold them. */
  keepsCalls: boolean;
  hasCut: boolean;
  /** By the cost model: what carrying removable tokens has cost since the last cut, the conversation so far, and its saving. */
  rent: number;
  spent: number;
  saved: number;
  callsToCome(): number;
  /** Words an amount of the cost model's. */
  describe(this: void, amount: number): string;
  /** What the user types to have the client summarise its history. */
  compactCommand: string;
}

/** What a checkpoint now would do. */
export interface Prospect {
  removedTokens: number;
  /** By the cost model: what it adds to this call, with the refetches to expect, and what it takes off each later call. */
  upfront: number;
  savingPerCall: number;
  cacheIsCold: boolean;
}

/** Less than this is not worth the thinking that a cut drops. */
const LEAST_REMOVED_TOKENS = 4000;
/** At the ceiling a cut must win this share of it, or it would be made again on the next call. */
const LEAST_SHARE_OF_CEILING = 0.15;

/**
 * What an agent reads for a review or a diagnosis is needed all at once, at the end, in ways that no quote or name
 * shows. A cut waits for that, though not for an agent that only ever reads.
 */
const STILL_READING = { least: 4, most: 24 };

/** A losing conversation stops cutting, until holding on has cost it this many times what a cut would. */
const PATIENCE_WHEN_LOSING = 2;

const thousands = (tokens: number): string => `${Math.round(tokens / 1000)}K`;

export const hold = (reason: string, detail: string): Decision => ({ action: 'hold', reason, detail });
export const pass = (reason: string, detail: string): Decision => ({ action: 'pass', reason, detail });
const cut = (reason: string, detail: string): Decision => ({ action: 'cut', reason, detail });

export const NOTHING_TO_FOLD = hold('little-to-fold', 'Nothing new is worth folding yet.');

export function decide(situation: Situation, prospect: Prospect): Decision {
  const { strategy, changed } = situation;
  if (projects(strategy)) {
    // The safety check's sight cannot wait until a checkpoint is possible.
    if (situation.obstacle && situation.defect === 'auto-mode')
      return { action: 'restore', reason: 'auto-mode', detail: DEFECTS['auto-mode'] };
    return situation.obstacle ?? decideToProject(situation, prospect);
  }
  if (changed === 'nothing' || (changed === 'compressed' && strategy === 'compress')) {
    return strategy === 'compress'
      ? pass('compress-only', 'Projection is off; new output is compressed.')
      : pass('untouched', 'Sent as the client wrote it.');
  }
  if (situation.fullHistoryFits)
    return {
      action: 'restore',
      reason: 'switched-off',
      detail: 'Projection was switched off, so the full history was sent again.',
    };
  const forced = situation.obstacle ? undefined : forcedCut(situation, prospect);
  return (
    forced ??
    hold(
      'too-large-to-restore',
      `The full history is more than the API will take, so it stays projected. Use ${situation.compactCommand} to start from a summary.`,
    )
  );
}

function decideToProject(situation: Situation, prospect: Prospect): Decision {
  const { strategy, contextTokens, ceiling } = situation;
  if (strategy === 'constant') return cut('constant', 'This strategy projects on every call.');
  if (strategy === 'project' && situation.projectedUnder !== 'project')
    return cut('asked', 'A checkpoint was made at once, as asked.');
  const forced = forcedCut(situation, prospect);
  if (forced) return forced;
  if (strategy === 'auto') return weigh(situation, prospect);
  return contextTokens > ceiling
    ? tooLittle(prospect)
    : hold('under-ceiling', `The context is under the ceiling of ${thousands(ceiling)} tokens.`);
}

function forcedCut({ defect, contextTokens, ceiling }: Situation, { removedTokens }: Prospect): Decision | undefined {
  if (defect) return cut(defect, DEFECTS[defect]);
  if (contextTokens <= ceiling || removedTokens < ceiling * LEAST_SHARE_OF_CEILING) return undefined;
  return cut(
    'ceiling',
    `The context passed the ceiling of ${thousands(ceiling)} tokens; ${thousands(removedTokens)} were folded.`,
  );
}

function tooLittle({ removedTokens }: Prospect): Decision {
  return removedTokens < 1000
    ? NOTHING_TO_FOLD
    : hold('little-to-fold', `Only ${thousands(removedTokens)} tokens could be folded.`);
}

/** The most that a bet on the calls to come may cost. It bounds the loss of a conversation that ends right after. */
export function stakeOf({ saved, spent }: Pick<Situation, 'saved' | 'spent'>, tuning: Tuning): number {
  return saved + tuning.stake * spent;
}

/**
 * A little over half, since the client's summary is paid for and is not empty. A large world soon shrinks again, so it
 * is forgiven more than calls that have to stay, which only add up.
 */
const AVERAGE_SHARE_LEFT_ALONE = { keepingCalls: 0.55, otherwise: 0.7 };

/**
 * In a conversation that runs from one compaction to the next, a cut also puts off the next of them. Where calls have
 * to stay and the cut repays as slowly as this, as a warm one does on a plan, that takes back all that it wins.
 */
const SLOW_REPAYMENT_CALLS = 40;

/**
 * A cut puts off the client's compaction, which would have left less. Left alone, the context runs from small to
 * `compactsAt` and so averages half of it. Cuts win in the long run only if what they leave, with their own cost, is less.
 */
function outlastsCompaction(situation: Situation, { removedTokens, upfront, savingPerCall }: Prospect): boolean {
  const { contextTokens, compactsAt, growthPerCall, tuning } = situation;
  if (savingPerCall <= 0) return false;
  const callsToRepay = Math.max(0, upfront / savingPerCall);
  if (situation.hasFilledContext && situation.keepsCalls && callsToRepay > SLOW_REPAYMENT_CALLS) return true;
  // At the best spacing of cuts, carrying and cutting cost the same, and together as much as this many more tokens.
  const average = contextTokens - removedTokens + Math.sqrt(2 * growthPerCall * callsToRepay * removedTokens);
  const repaysFirst = callsToRepay * tuning.margin * growthPerCall < (compactsAt - contextTokens) / 2;
  const share = AVERAGE_SHARE_LEFT_ALONE[situation.keepsCalls ? 'keepingCalls' : 'otherwise'];
  return upfront > 0 && average > compactsAt * share && !repaysFirst;
}

function weigh(situation: Situation, prospect: Prospect): Decision {
  const { tuning, describe } = situation;
  const { upfront, savingPerCall, cacheIsCold } = prospect;
  const size = `${thousands(prospect.removedTokens)} tokens`;
  if (prospect.removedTokens < LEAST_REMOVED_TOKENS) return tooLittle(prospect);
  if (outlastsCompaction(situation, prospect)) {
    const detail = `${size} could be folded, but so much would stay that the client's own compaction is the cheaper cut.`;
    return hold('client-compacts', detail);
  }
  if (upfront <= 0 && cacheIsCold)
    return cut('cold-cache', `The cache had gone cold, so folding ${size} cost nothing.`);
  // What has been lost is no reason to go on losing by carrying.
  const isOverdue = situation.rent >= PATIENCE_WHEN_LOSING * upfront;
  if (situation.hasCut && situation.saved < 0 && !isOverdue)
    return hold('losing', `${size} could be folded, but this conversation's checkpoints have not paid so far.`);
  if (situation.midLoop && !tuning.cutsMidLoop)
    return hold('waiting-for-prompt', `${size} could be folded; this level waits for your next prompt.`);
  if (situation.readingRounds >= STILL_READING.least && situation.readingRounds <= STILL_READING.most) {
    return hold('still-reading', `${size} could be folded, but the agent has not yet used what it is reading.`);
  }
  // What came in a burst has not been carried for long, but is no less worth folding than what grew slowly.
  const rentAtUsualGrowth = (savingPerCall * prospect.removedTokens) / (2 * situation.growthPerCall);
  if (Math.max(situation.rent, rentAtUsualGrowth) < tuning.patience * upfront) {
    return hold(
      'not-yet',
      `Folding ${size} would cost about ${describe(upfront)} now; carrying them has cost ${describe(situation.rent)} so far.`,
    );
  }
  if (upfront > stakeOf({ ...situation, saved: Math.max(situation.saved, isOverdue ? 0 : -Infinity) }, tuning)) {
    return hold(
      'too-risky',
      `Folding ${size} would cost about ${describe(upfront)}: too much to lose if the session ends soon.`,
    );
  }
  const repaidAfter = Math.max(0, Math.ceil(upfront / savingPerCall));
  const expected = Math.round(situation.callsToCome());
  const odds = `pays back in about ${repaidAfter} calls, and about ${expected} more are expected`;
  return expected >= tuning.margin * repaidAfter
    ? cut('pays', `Folding ${size} ${odds}.`)
    : hold('ends-too-soon', `Not worth it: folding ${size} ${odds}.`);
}

/**
 * The calls still to come in a conversation. Lengths are heavy-tailed: one that has run long is likely to run longer.
 * `inThisPrompt` is the predictor's forecast, where there is one.
 */
export function callsToCome(callsSoFar: number, isSubagent: boolean, inThisPrompt: number | undefined): number {
  if (isSubagent) return 8 + callsSoFar * 0.4;
  return (inThisPrompt ?? TYPICAL_CALLS_LEFT_IN_PROMPT) + 25 + Math.min(callsSoFar, 200) * 0.25;
}

const TYPICAL_CALLS_LEFT_IN_PROMPT = 18;
