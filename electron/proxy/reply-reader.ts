import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { isRecord } from '../core/history/wire.ts';
import type { ReplySummary } from '../core/engine/ports.ts';
import { MAX_READ_BYTES } from './limits.ts';
import { billedUsage, withLaterUsage } from '../clients/claude/wire/reported-usage.ts';

const MAX_ERROR_CHARACTERS = 2000;
/** The API says this with a 400, like a fault in the request. Gateways have their own words for it. */
const NO_CREDIT =
  /credit balance|\b(no|out of|insufficient) (credits?|funds|balance|quota|extra usage)\b|\b(usage|spend|spending) limits?\b|\bbudget has been exceeded\b/i;

/** Reads what the ledger and the engine need off a reply, streamed or plain. It takes any bytes, and never throws. */
export class ReplyReader {
  /** The stream's last event has been read. */
  hasEnded = false;
  /** The reply is too large to read, and further bytes are ignored. */
  hasGivenUp = false;
  readonly #status: number;
  readonly #text = new StringDecoder('utf8');
  readonly #isStream: boolean;
  readonly #isJson: boolean;
  readonly #events = createParser({
    maxBufferSize: MAX_READ_BYTES,
    onEvent: ({ data }) => this.#readEvent(parseObject(data) ?? {}),
    onError: ({ type }) => void (this.hasGivenUp ||= type === 'max-buffer-size-exceeded'),
  });
  readonly #signatures = new Map<unknown, string>();
  #plain = '';
  #model = 'unknown';
  #usage: Record<string, unknown> | undefined;
  #stopReason: string | null = null;
  #stopDetails: Record<string, unknown> = {};
  #errorMessage: string | null = null;

  constructor(status: number, contentType = '') {
    this.#status = status;
    this.#isStream = /^text\/event-stream/i.test(contentType);
    this.#isJson = /^application\/json/i.test(contentType);
  }

  /** Takes the next bytes, decompressed. */
  feed(bytes: Buffer): void {
    if (this.hasGivenUp) return;
    const text = this.#text.write(bytes);
    if (this.#isStream) return this.#events.feed(text);
    this.hasGivenUp = this.#plain.length + text.length > MAX_READ_BYTES;
    this.#plain = this.hasGivenUp ? '' : this.#plain + text;
  }

  /** Of all that has been fed, complete or not. */
  summary(): ReplySummary {
    const text = this.#plain.replace(/^\uFEFF/, '');
    const plain = parseObject(text);
    if (plain) this.#readMessage(plain);
    // The client reads a stream whatever its content type says.
    else if (text) this.#events.feed(text);
    const hasBegun = this.#isStream || this.#usage !== undefined || (this.#isJson && !plain);
    const ending = this.#ending(Array.isArray(plain?.content), hasBegun);
    return {
      status: this.#status,
      ...billedUsage(this.#usage, this.#model, this.#stopReason === 'refusal' ? this.#stopDetails : undefined),
      signatures: [...this.#signatures.values()],
      stopReason: this.#stopReason,
      errorMessage: this.#errorMessage,
      ...(ending && { ending }),
    };
  }

  #ending(isPlainMessage: boolean, hasBegun: boolean): ReplySummary['ending'] {
    // A plan's limits come as a 429, in much the same words.
    if (this.#status !== 429 && NO_CREDIT.test(this.#errorMessage ?? '')) return 'no-credit';
    if (this.#status < 200 || this.#status >= 300) return undefined;
    if (isPlainMessage || this.#stopReason !== null || this.hasGivenUp) return undefined;
    return hasBegun ? 'cut-short' : 'no-message';
  }

  #readEvent(event: Record<string, unknown>): void {
    const delta = objectIn(event.delta);
    switch (event.type) {
      case 'message_start':
        return this.#readMessage(objectIn(event.message));
      case 'content_block_start':
        return this.#readBlock(objectIn(event.content_block), event.index);
      case 'content_block_delta':
        return this.#readBlock(delta, event.index);
      case 'message_delta':
        return this.#readMessage({
          stop_reason: delta.stop_reason,
          stop_details: delta.stop_details,
          usage: event.usage,
        });
      case 'error':
      case 'message_stop':
        this.hasEnded = true;
        return this.#readMessage(event);
    }
  }

  #readMessage({ model, usage, content, stop_reason, stop_details, error }: Record<string, unknown>): void {
    if (isRecord(stop_details)) this.#stopDetails = stop_details;
    if (typeof model === 'string') this.#model = model;
    if (typeof stop_reason === 'string') this.#stopReason = stop_reason;
    if (Array.isArray(content)) content.forEach((block, index) => this.#readBlock(objectIn(block), index));
    const { message } = objectIn(error);
    if (typeof message === 'string') this.#errorMessage = message.slice(0, MAX_ERROR_CHARACTERS);
    if (isRecord(usage)) this.#usage = withLaterUsage(this.#usage, usage);
  }

  #readBlock({ type, signature, data }: Record<string, unknown>, index: unknown): void {
    const isSigned = type === 'thinking' || type === 'signature_delta';
    const value = type === 'redacted_thinking' ? data : isSigned && signature;
    if (value && typeof value === 'string') this.#signatures.set(index, value);
  }
}

function objectIn(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return objectIn(JSON.parse(text));
  } catch {
    return undefined;
  }
}
