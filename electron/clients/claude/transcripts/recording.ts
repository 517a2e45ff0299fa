import type { Usage } from '../../../../shared/usage.ts';
import type { Message, Block } from '../../../core/history/wire.ts';

export interface RecordedCall {
  /** When the request was sent, in milliseconds since the epoch. */
  at: number;
  model: string;
  /** What the client added since the previous reply: a user message that answers its calls, then any notices. */
  input: Message[];
  reply: Block[];
  usage: Usage;
  /** The client had just compacted, so `input` starts a new history. */
  fresh: boolean;
}

/** One conversation of a transcript: a main thread or a subagent. */
export interface Recording {
  sessionId: string;
  conversationId: string;
  project: string | null;
  calls: RecordedCall[];
}
