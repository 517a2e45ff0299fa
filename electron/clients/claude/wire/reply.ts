// Reads a reply of the Messages API, streamed or plain.
import { isRecord } from '../../../core/history/wire.ts';
import { objectIn } from '../../http/values.ts';
import type { ReplyContent, ReplyParser } from '../../interfaces/provider.ts';
import { billedUsage, withLaterUsage } from './reported-usage.ts';

/** The API says this with a 400, like a fault in the request. Gateways have their own words for it. */
const NO_CREDIT =
  /credit balance|\b(no|out of|insufficient) (credits?|funds|balance|quota|extra usage)\b|\b(usage|spend|spending) limits?\b|\bbudget has been exceeded\b/i;

export class MessagesReply implements ReplyParser {
  readonly #signatures = new Map<unknown, string>();
  #model = 'unknown';
  #usage: Record<string, unknown> | undefined;
  #stopReason: string | null = null;
  #stopDetails: Record<string, unknown> = {};
  #errorMessage: string | null = null;
  #isPlainMessage = false;

  readonly #status: number;

  constructor(status: number) {
    this.#status = status;
  }

  readEvent(event: Record<string, unknown>): boolean {
    const { type, index, usage } = event;
    const delta = objectIn(event.delta);
    const isLast = type === 'message_stop' || type === 'error';
    if (type === 'content_block_delta') this.#readBlock(delta, index);
    else if (type === 'content_block_start') this.#readBlock(objectIn(event.content_block), index);
    else if (type === 'message_start') this.#readMessage(objectIn(event.message));
    else if (type === 'message_delta')
      this.#readMessage({ stop_reason: delta.stop_reason, stop_details: delta.stop_details, usage });
    else if (isLast) this.#readMessage(event);
    return isLast;
  }

  readWhole(body: Record<string, unknown>): void {
    this.#isPlainMessage = Array.isArray(body.content);
    this.#readMessage(body);
  }

  content(): ReplyContent {
    return {
      ...billedUsage(this.#usage, this.#model, this.#stopReason === 'refusal' ? this.#stopDetails : undefined),
      signatures: [...this.#signatures.values()],
      stopReason: this.#stopReason,
      errorMessage: this.#errorMessage,
      isWhole: this.#isPlainMessage || this.#stopReason !== null,
      // A plan's limits come as a 429, in much the same words.
      lacksCredit: this.#status !== 429 && NO_CREDIT.test(this.#errorMessage ?? ''),
    };
  }

  #readMessage({ model, usage, content, stop_reason, stop_details, error }: Record<string, unknown>): void {
    if (isRecord(stop_details)) this.#stopDetails = stop_details;
    if (typeof model === 'string') this.#model = model;
    if (typeof stop_reason === 'string') this.#stopReason = stop_reason;
    if (Array.isArray(content)) content.forEach((block, index) => this.#readBlock(objectIn(block), index));
    const { message } = objectIn(error);
    if (typeof message === 'string') this.#errorMessage = message;
    if (isRecord(usage)) this.#usage = withLaterUsage(this.#usage, usage);
  }

  #readBlock({ type, signature, data }: Record<string, unknown>, index: unknown): void {
    const isSigned = type === 'thinking' || type === 'signature_delta';
    const value = type === 'redacted_thinking' ? data : isSigned && signature;
    if (value && typeof value === 'string') this.#signatures.set(index, value);
  }
}
