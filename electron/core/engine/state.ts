import type { Currency } from '../../../shared/plan.ts';
import type { Observation, Settled } from '../cost/baseline.ts';
import type { Calibration } from '../cost/calibration.ts';

/** A later release may add fields, and reads an older state over `FIRST_STATE`. */
export interface State {
  last?: Settled & {
    model: string;
    /** The model in whose tokens the sizes are, where that has changed since the call. */
    countedBy?: string;
    /** Uncalibrated estimates of the messages as sent, and as the client wrote them. */
    sentEstimate: number;
    clientEstimate: number;
    layers: Observation['layers'];
    rounds?: number;
    /** Of the checkpoint in force, where it folded something. */
    checkpointAnchor?: string;
    /** What the reply showed to have paid for it. */
    currency?: Currency;
    /** The client has since had this history summarised, as a direct one would have done before. */
    isSummarisedLate?: boolean;
  };
  /** Where reported reads have shown the cache to outlast a changed preamble, or its lifetime. */
  cache: { ignoresPreamble?: boolean; seenToLastMs?: number };
  /** The largest prompt that the client has let pass without compacting. */
  peakTokens: number;
  /** Checkpoints that the client's history ceased to match, one soon after the other, and the call of the last. */
  lost: { count: number; call: number };
  /** The latest things that the agent fetched again, with what each cost by the cost model. */
  refetched: { at: number; label: string; tokens: number; cost: string }[];
  /** The user's prompt that the last call answered, and the calls that it has had. */
  prompt?: { key: string; index: number; calls: number };
  /** The prompt that is part of the trial, until it ends. */
  trial?: { key: string; isWithheld: boolean };
  calibration: Calibration;
  calls: number;
  /** The calls that came after a gap which a longer lifetime would have bridged, and those that found the cache expired. */
  pauses: number;
  expiries: number;
  /** By the cost model. */
  spent: number;
  saved: number;
  /** The subjects that the agent has fetched again, each with the round in which it last did. */
  fetchedAgain: [subject: string, round: number][];
  /** The API turned the full history away, so it is not tried again until the client has compacted. */
  restoreRefused: boolean;
}

export const STATE_NOTE = 'tally';

export const FIRST_STATE: Readonly<State> = {
  calibration: { reported: 0, estimated: 0 },
  cache: {},
  peakTokens: 0,
  lost: { count: 0, call: 0 },
  refetched: [],
  calls: 0,
  pauses: 0,
  expiries: 0,
  spent: 0,
  saved: 0,
  fetchedAgain: [],
  restoreRefused: false,
};

/** Each loss costs a rewrite of the whole history. */
export function keepsLosingCheckpoints({ lost }: State): boolean {
  return lost.count >= 2;
}
