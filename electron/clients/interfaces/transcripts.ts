// A client's own records of past work. The client turns records into calls, and says how it would send them. Finding the
// files, reading their lines, counting each call once and replaying it are the same for every client.
import type { Environment } from './connector.ts';
import type { CallRecord } from '../../../shared/calls.ts';
import type { ClientId } from '../../../shared/clients.ts';
import type { Usage } from '../../../shared/usage.ts';
import type { CacheTerms } from '../../core/cost/cache.ts';
import type { Draft } from '../../core/engine/draft.ts';
import type { EngineOptions, Exchange, ReplySummary } from '../../core/engine/ports.ts';
import type { Dialect, Reader } from '../../core/history/dialect.ts';
import type { History } from '../../core/history/history.ts';
import type { Block, Message } from '../../core/history/wire.ts';
import type { Traits } from '../../core/use/traits.ts';

export const TRANSCRIPT_SUFFIX = /\.jsonl(\.gz|\.zst)?$/i;

/** One line of a transcript. Only its `type` is sure to be a string. */
export type TranscriptRecord = Record<string, unknown>;

export interface TranscriptCall extends Pick<ReplySummary, 'extraUsage' | 'priceFactor' | 'webSearches'> {
  /** Every file that holds this call gives it one of these, as a fork's does for the calls that it inherited. */
  keys: [string, ...string[]];
  /** It seems to have come with a fork, so it counts here only where no other file has it. */
  isCopy?: boolean;
  /** When the request was sent, in milliseconds since the epoch. */
  at: number;
  /** Only a turn is part of the history. Any other call has no input and no reply, and is not replayed. */
  kind: CallRecord['kind'];
  model: string;
  /** What the client added since the previous reply: the results of its calls, then any prompt or notices. */
  input: Message[];
  reply: Block[];
  usage: Usage;
  /** The client had just compacted, so `input` starts a new history. */
  fresh: boolean;
  /** What the user typed, where this call is the first to answer it. */
  prompt: string | null;
}

/** One conversation of a transcript: a main thread or a subagent. */
export interface Recording {
  client: ClientId;
  sessionId: string;
  conversationId: string;
  project: string | null;
  calls: TranscriptCall[];
  traits: Traits;
  terms: ReplayTerms;
}

/** What the client's requests would have said of themselves, beside their history. */
export interface ReplayTerms {
  dialect: Dialect;
  reader: Reader;
  /** A safety check read the calls, so they all have to stay. True also where the transcript does not say. */
  keepsCalls: boolean;
  /** The most that may be taken for what a request held and the transcript does not. */
  mostUnrecordedTokens: number;
  cacheFor(login: CallRecord['login'], model: string): CacheTerms;
  compactsAt(model: string, apiWindow: number): number;
  /** A call by which the agent would search for a text. */
  searchFor(text: string): Pick<Block, 'name' | 'input'>;
  /** Only for a client that takes a mod. */
  sendViaMod?(recording: Recording, options: EngineOptions): EngineSender;
}

export interface PlayedRequest {
  at: number;
  model: string;
  cache: CacheTerms;
  history: History;
  /** The system prompt and tools, which a transcript does not hold, as an uncalibrated estimate. */
  preambleTokens: number;
}

/** Takes one request of a replay through the engine. */
export type EngineSender = (request: PlayedRequest) => {
  exchange: Exchange<Draft>;
  /** What the model can see. Undefined where nothing is left out. */
  view: readonly Block[] | undefined;
  /** The request does not go on from the one before. */
  rewrote: boolean;
};

/** Reads one file. */
export interface TranscriptReader {
  /** Takes the next record. For one that it cannot count, gives words that complete "line 7 is …". */
  add(record: TranscriptRecord): string | undefined;
  /** The main thread first, then subagents. */
  recordings(): Recording[];
}

export interface Transcripts {
  /** Where the client keeps this user's, the main folder first. They need not exist. */
  foldersOf(env: Environment): [string, ...string[]];
  /** A folder whose transcripts belong with this one. It need not exist. */
  folderBeside?(path: string): string;
  /** Whether a file that opens with this record is plainly this client's. */
  recognises(record: TranscriptRecord): boolean;
  createReader(path: string): TranscriptReader;
}
