import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { parseObject } from '../clients/http/values.ts';
import type { ReplyContent, ReplyParser } from '../clients/interfaces/provider.ts';
import type { ReplySummary } from '../core/engine/ports.ts';
import { MAX_READ_BYTES } from './limits.ts';

const MAX_ERROR_CHARACTERS = 2000;

/** Hands a reply, streamed or plain, to its provider's parser. It takes any bytes, and never throws. */
export class ReplyReader {
  /** The stream's last event has been read. */
  hasEnded = false;
  /** The reply is too large to read, and further bytes are ignored. */
  hasGivenUp = false;

  readonly #parser: ReplyParser;
  readonly #status: number;
  readonly #text = new StringDecoder('utf8');
  readonly #isStream: boolean;
  readonly #isJson: boolean;
  readonly #events = createParser({
    maxBufferSize: MAX_READ_BYTES,
    onEvent: ({ data }) => {
      if (this.#parser.readEvent(parseObject(data) ?? {})) this.hasEnded = true;
    },
    onError: ({ type }) => void (this.hasGivenUp ||= type === 'max-buffer-size-exceeded'),
  });
  #plain = '';

  constructor(parser: ReplyParser, status: number, contentType = '') {
    this.#parser = parser;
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
    if (plain) this.#parser.readWhole(plain);
    // The client reads a stream whatever its content type says.
    else if (text) this.#events.feed(text);
    const { isWhole, lacksCredit, errorMessage, ...content } = this.#parser.content();
    const hasBegun = this.#isStream || content.usage !== null || (this.#isJson && !plain);
    const ending = this.#ending({ isWhole, lacksCredit }, hasBegun);
    return {
      status: this.#status,
      ...content,
      errorMessage: errorMessage && errorMessage.slice(0, MAX_ERROR_CHARACTERS),
      ...(ending && { ending }),
    };
  }

  #ending(
    { isWhole, lacksCredit }: Pick<ReplyContent, 'isWhole' | 'lacksCredit'>,
    hasBegun: boolean,
  ): ReplySummary['ending'] {
    if (lacksCredit) return 'no-credit';
    if (this.#status < 200 || this.#status >= 300 || isWhole || this.hasGivenUp) return undefined;
    return hasBegun ? 'cut-short' : 'no-message';
  }
}
