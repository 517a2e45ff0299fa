// The seam between the engine and an agent's client. `Input` is a request as it arrives, `Source` what the client
// keeps of one that it has read, and `Body` what goes upstream.
import type { Decision } from '../../../shared/calls.ts';
import type { Work } from '../work.ts';
import type { ConversationRef } from './memory.ts';
import type { Draft } from './draft.ts';
import type { Caller, Content } from './request.ts';

export interface Reading<Source> {
  caller: Caller;
  content: Content;
  source: Source;
  /** The source stays usable until the returned function is called. */
  hold(): () => void;
}

/** A call that belongs to no conversation, and goes as the client wrote it. */
export interface Passing {
  caller: Caller;
  decision: Decision;
  /** Set for a body past one of the client's limits. */
  refusal?: string;
}

/** What an error from the API is about. */
export type Complaint = 'too-long' | 'cache-lifetime' | 'thinking';

export interface Client<Input, Source, Body> {
  /** What the user types to have the client summarise its history. */
  compactCommand: string;
  /** As far as that can be told with no reading. It never throws. */
  identify(call: Input): Caller;
  /** `lastOf` gives a conversation's last request, most of which this one repeats. */
  read(call: Input, lastOf: (ref: ConversationRef) => Source | undefined): Work<Reading<Source> | Passing>;
  /** Undefined where the result would be what the client wrote. */
  write(source: Source, draft: Draft): Body | undefined;
  /** What comes before the messages, piece by piece, for the Inspector. */
  preambleOf?(source: Source): { label: string; text: string }[];
  complaintIn(errorMessage: string): Complaint | undefined;
  /** The model's window, where an error names it. */
  windowIn?(errorMessage: string): number | undefined;
}

/** For requests with no bytes behind them, as in a replay. Its body is the draft itself. */
export const PLAIN_CLIENT: Client<Pick<Reading<undefined>, 'caller' | 'content'>, undefined, Draft> = {
  compactCommand: "the client's compaction",
  identify: ({ caller }) => caller,
  *read({ caller, content }) {
    yield;
    return { caller, content, source: undefined, hold: () => () => {} };
  },
  write: (_source, draft) => draft,
  complaintIn: () => undefined,
};
