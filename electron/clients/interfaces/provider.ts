// All that the proxy and the ledger have to know of the API that a client calls.
import type { Client } from '../../core/engine/client.ts';
import type { ConversationRef } from '../../core/engine/memory.ts';
import type { ReplySummary } from '../../core/engine/ports.ts';
import type { MeterReport } from '../../core/cost/meter-report.ts';
import type { Sighting } from '../../core/use/traits.ts';
import type { Headers } from '../http/headers.ts';

export interface ApiCall {
  /** A `reply` is billed. A `count` only asks how many tokens the request has. */
  route: 'reply' | 'count';
  headers: Headers;
  /** Decompressed. It must stay as it is until the exchange has finished, and for as long as the engine holds it. */
  body: Buffer;
  /** Gives the function that ends the hold. */
  holdBody(this: void): () => void;
  at: number;
}

/** The pieces of a body, most of them slices of the client's own. */
export type ApiBody = readonly Buffer[];

/** What a reply's body says. */
export interface ReplyContent extends Omit<ReplySummary, 'status' | 'plan' | 'ending'> {
  /** The model has said all that it was going to. */
  isWhole: boolean;
  /** Its error says that the account has nothing left to pay with. */
  lacksCredit: boolean;
}

/** Reads one reply. Its methods take any JSON object, and never throw. */
export interface ReplyParser {
  /** Takes the next event of a stream. True where no other follows it. */
  readEvent(event: Record<string, unknown>): boolean;
  /** Takes a reply, or an error, that came in one piece. */
  readWhole(body: Record<string, unknown>): void;
  /** Of all that has been read so far. */
  content(): ReplyContent;
}

/** Takes what a request shows of its conversation, for advice. It has to be quick, and must not throw. */
export type Watcher = (ref: ConversationRef, read: () => Sighting) => void;

export interface Provider {
  /** Whether a request is plainly this client's, so that another client's port can turn its credential away. */
  recognises(headers: Headers): boolean;
  /** The provider's own base URL for the credential in these headers. */
  upstreamFor(this: void, headers: Headers): string;
  /** The end of the client's base URL at Plateau. The upstream's own path takes its place. */
  basePath: string;
  /** The client tries a WebSocket first, and sends whole requests once that has been declined. */
  triesSockets: boolean;
  /** How long its cache lasts, where a call's usage does not say. */
  cacheLifetimeMs?: number;
  /** For the path of a POST, below the base URL. Undefined for a request that is relayed unread. */
  routeOf(path: string): ApiCall['route'] | undefined;
  sessionIn(headers: Headers): string | undefined;
  /** Reads and writes requests for the engine, and names the terms of the cache for each. */
  createClient(watcher: Watcher): Client<ApiCall, unknown, ApiBody>;
  /** The size at which the settings of a client that is started there tell it to compact. It reads files, and never throws. */
  compactionChosen?(model: string, launch: { env: NodeJS.ProcessEnv; cwd: string }): number | undefined;
  createReplyParser(status: number, requestHeaders: Headers): ReplyParser;
  /** Undefined for a reply with no meter, as on an API key. */
  metersIn(replyHeaders: Headers): MeterReport | undefined;
}
