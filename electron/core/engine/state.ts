// The running figures of one conversation, stored after every call so that a restart decides as before.
import type { Observation, Settled } from '../cost/baseline.ts';
import type { Calibration } from '../cost/calibration.ts';
import type { Pin } from '../projection/refetch.ts';

/** A later release may add fields, and reads an older state over `FIRST_STATE`. */
export interface State {
  last?: Settled & {
    model: string;
    /** Uncalibrated estimates of the messages as sent, and as the client wrote them. */
    sentEstimate: number;
    clientEstimate: number;
    layers: Observation['layers'];
  };
  calibration: Calibration;
  calls: number;
  pauses: number;
  /** By the cost model. */
  rent: number;
  spent: number;
  saved: number;
  pins: Pin[];
  /** From the last world that was planned: the guess for the next. */
  world: { tokens: number; refetches: number };
  /** The API turned the full history away, so it is not tried again until the client has compacted. */
  restoreRefused: boolean;
}

export const STATE_NOTE = 'tally';

export const FIRST_STATE: Readonly<State> = {
  calibration: { reported: 0, estimated: 0 },
  calls: 0,
  pauses: 0,
  rent: 0,
  spent: 0,
  saved: 0,
  pins: [],
  world: { tokens: 6000, refetches: 1 },
  restoreRefused: false,
};

export function parseState(note: string | undefined): State {
  return { ...FIRST_STATE, ...(note === undefined ? {} : (JSON.parse(note) as Partial<State>)) };
}
