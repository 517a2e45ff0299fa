// One request, in terms that no client and no way of paying has a say in.
import type { CallRecord } from '../../../shared/calls.ts';
import type { Rates } from '../cost/cost-model.ts';
import type { Reader } from '../history/dialect.ts';
import type { History } from '../history/history.ts';
import type { CompareWithDisk } from '../projection/world.ts';
import type { Policy } from '../strategy/policy.ts';
import type { FoldRules } from '../projection/rules.ts';
import type { CacheEntry, CacheTerms } from '../cost/cache.ts';

/** Whose call it is. */
export interface Caller
  extends Pick<CallRecord, 'at' | 'sessionId' | 'conversationId' | 'agentType' | 'model' | 'login' | 'via'> {
  /** The plan's account, where the call names one. It is never stored. */
  account?: string;
}

/** What a request says of itself beside its messages. */
export interface Envelope {
  /** Changes when something before the messages does, which empties the cache for any client. */
  preambleKey: string;
  preambleTokens: number;
  /** Undefined where the agent has no way to read back what Plateau leaves out. */
  reader: Reader | undefined;
  /** Set where every call has to stay: because a safety check reads them, or because only results can be replaced. */
  deepestFold?: Extract<FoldRules['depth'], 'results' | 'notices'>;
  /** Thinking has a fixed budget, and such a model stops thinking when its turn's thinking is gone. */
  manualThinking: boolean;
  /** The API refuses or discards thinking that was produced after other messages than these. */
  bindsThinking?: boolean;
  /** It continues an earlier request, whose body it has to match. */
  continues: boolean;
  /** Which version of the client sent it, and whether this is a compaction that the user did not ask for. */
  clientVersion?: string;
  unasked?: boolean;
}

export interface Windows {
  /** The most that the API takes. */
  api: number;
  /** The size at which the client compacts by itself. */
  compactsAt: number;
  /** The size from which it has been seen to do so once its cache is cold. */
  compactsIdleFrom?: number;
}

/** What a client reads out of a request that belongs to a conversation. */
export interface Content {
  kind: Exclude<CallRecord['kind'], 'side'>;
  history: History;
  envelope: Envelope;
  /** The working directory. It takes a search, so it is asked for only once in a conversation. */
  project(this: void): string | null;
  /** Undefined where the client uses no cache. */
  cache: CacheTerms | undefined;
  /** The size at which this client compacts, given the most that the API takes and what the user's settings ask for. */
  compactsAt(this: void, apiWindow: number, chosen?: number): number;
  bytes: number;
}

/** A kind of change that the API can turn out to refuse. */
export type Change = 'cut-mid-loop' | 'cut-at-prompt' | 'lifetime';

/** The content, with all that Plateau knows of its caller. */
export interface Request extends Caller, Omit<Content, 'compactsAt' | 'project'> {
  project: string | null;
  windows: Windows;
  policy: Policy;
  rates: Rates;
  /** What the user types to have the client summarise its history. */
  compactCommand: string;
  savedFolder: string;
  /** Undefined where there is no disk to ask. */
  compareWithDisk: CompareWithDisk | undefined;
  /** It goes on from some earlier call, though perhaps not the last: a session may be open in two terminals. */
  followsKnownCall: boolean;
  /** The conversation's earlier requests that the cache may still hold, oldest first. */
  cachedBefore: readonly CacheEntry[];
  isRefused: (change: Change) => boolean;
  /** The predictor's forecast of the calls left in this prompt. */
  forecast(contextTokens: number): number | undefined;
}

/** A side question, a compaction or a continued request goes in the form that its conversation already has. */
export function followsConversation({ kind, envelope }: Request): boolean {
  return kind !== 'turn' || envelope.continues;
}
