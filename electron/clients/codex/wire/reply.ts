// Reads a reply of the Responses API, streamed or plain.
import type { Usage } from '../../../../shared/usage.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { type Headers, headerOf } from '../../http/headers.ts';
import { countIn, objectIn } from '../../http/values.ts';
import type { ReplyContent, ReplyParser } from '../../interfaces/provider.ts';
import { signatureOf } from './items.ts';

const LAST_EVENTS = ['response.completed', 'response.incomplete', 'response.failed'];
/** The client runs these, and then calls again. */
const CLIENT_CALLS = ['function_call', 'custom_tool_call', 'local_shell_call', 'tool_search_call'];
const TIER_FACTORS = new Map<unknown, number>([
  ['priority', 2],
  ['fast', 2],
  ['flex', 0.5],
]);

export function priceFactorOf(serviceTier: unknown): number {
  return TIER_FACTORS.get(serviceTier) ?? 1;
}

/** `input_tokens` includes what was read from the cache and what was written to it. */
export function usageIn(reported: Record<string, unknown>): Usage {
  const details = objectIn(reported.input_tokens_details);
  const prompt = countIn(reported.input_tokens);
  const cacheRead = Math.min(prompt, countIn(details.cached_tokens));
  const written = Math.min(prompt - cacheRead, countIn(details.cache_write_tokens));
  return {
    input: prompt - cacheRead - written,
    cacheRead,
    cacheWrite5m: written,
    cacheWrite1h: 0,
    output: countIn(reported.output_tokens),
  };
}

export class ResponsesReply implements ReplyParser {
  /** Only a plan's requests name their tier in a header, and a plan is charged for the tier that it asked for. */
  readonly #askedTier: string | undefined;
  readonly #signatures = new Set<string>();
  #callsTool = false;
  #response: Record<string, unknown> = {};
  #error: Record<string, unknown> = {};

  constructor(requestHeaders: Headers) {
    this.#askedTier = /\btier=(\w+)/.exec(headerOf(requestHeaders, 'x-codex-routing-hint') ?? '')?.[1];
  }

  readEvent(event: Record<string, unknown>): boolean {
    const { type } = event;
    if (type === 'response.output_item.done') this.#readItem(objectIn(event.item));
    // A `response.failed` may still follow it.
    else if (type === 'error') this.#error = isRecord(event.error) ? event.error : event;
    if (typeof type !== 'string' || !LAST_EVENTS.includes(type)) return false;
    this.readWhole({ ...objectIn(event.response), status: type.slice('response.'.length) });
    return true;
  }

  readWhole(body: Record<string, unknown>): void {
    this.#response = body;
    if (Array.isArray(body.output)) for (const item of body.output) this.#readItem(objectIn(item));
    // ChatGPT's backend words some errors as a `detail`.
    if (isRecord(body.error)) this.#error = body.error;
    else if (typeof body.detail === 'string') this.#error = { message: body.detail };
  }

  content(): ReplyContent {
    const { usage, service_tier: tier, tool_usage: tools, input_transformations: changes = [] } = this.#response;
    const { message, code } = this.#error;
    const stopReason = this.#stopReason();
    return {
      usage: isRecord(usage) ? usageIn(usage) : null,
      extraUsage: [],
      priceFactor: priceFactorOf(this.#askedTier ?? tier),
      webSearches: countIn(objectIn(objectIn(tools).web_search).num_requests) || undefined,
      signatures: [...this.#signatures],
      droppedThinking:
        Array.isArray(changes) && changes.some((change) => objectIn(change).reason === 'prefix_mismatch'),
      stopReason,
      errorMessage: typeof message === 'string' ? message : null,
      isWhole: stopReason !== null,
      lacksCredit: code === 'insufficient_quota',
    };
  }

  #stopReason(): string | null {
    const { status, end_turn: endsTurn } = this.#response;
    if (status === 'incomplete') return 'max_tokens';
    if (status !== 'completed') return null;
    return this.#callsTool || endsTurn === false ? 'tool_use' : 'end_turn';
  }

  #readItem(item: Record<string, unknown>): void {
    if (item.type === 'reasoning') this.#signatures.add(signatureOf(item));
    else if (typeof item.type === 'string' && CLIENT_CALLS.includes(item.type)) this.#callsTool = true;
  }
}
