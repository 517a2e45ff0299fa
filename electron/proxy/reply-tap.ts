import type { IncomingMessage } from 'node:http';
import { Transform, type TransformCallback } from 'node:stream';
import type { Provider } from '../clients/interfaces/provider.ts';
import type { ReplySummary } from '../core/engine/ports.ts';
import { createDecoder, isEncoded } from './encoding.ts';
import { ReplyReader } from './reply-reader.ts';

/**
 * Passes a reply's bytes on unchanged, reading each piece first. So the summary is given before the last piece goes
 * on, and a client that acts on it at once finds the call already recorded.
 */
export class ReplyTap extends Transform {
  readonly #reader: ReplyReader;
  readonly #decoder: Transform | undefined;
  #onSummary: ((summary: ReplySummary) => void) | undefined;
  #bytesLeft: number;
  readonly #unreadable: boolean;
  #afterDecoding: (() => void) | undefined;

  constructor(
    provider: Provider,
    request: IncomingMessage,
    { statusCode = 0, headers }: IncomingMessage,
    onSummary: (summary: ReplySummary) => void,
  ) {
    super();
    const encoding = headers['content-encoding'];
    this.#reader = new ReplyReader(
      provider.createReplyParser(statusCode, request.headers),
      statusCode,
      headers['content-type'],
    );
    const plan = provider.metersIn(headers);
    this.#onSummary = (summary) => onSummary(plan ? { ...summary, plan } : summary);
    this.#bytesLeft = Number(headers['content-length'] ?? Infinity);
    this.#decoder = isEncoded(encoding) ? createDecoder(encoding) : undefined;
    this.#unreadable = isEncoded(encoding) && !this.#decoder;
    this.#decoder?.on('data', (bytes: Buffer) => {
      this.#reader.feed(bytes);
      if (this.#reader.hasGivenUp) this.#decoder?.destroy();
    });
    // A decoder that fails never calls back for the piece that it was given.
    this.#decoder?.on('error', () => {}).once('close', () => this.#decoded());
  }

  /** Gives the summary now, unless it has been given. */
  summarize(): void {
    const onSummary = this.#onSummary;
    this.#onSummary = undefined;
    onSummary?.(this.#reader.summary());
  }

  override _transform(chunk: Buffer, _encoding: BufferEncoding, passOn: TransformCallback): void {
    this.#bytesLeft -= chunk.length;
    const afterReading = (): void => {
      if (this.#reader.hasEnded || this.#bytesLeft <= 0) this.summarize();
      passOn(null, chunk);
    };
    if (this.#decoder?.writable) {
      this.#afterDecoding = afterReading;
      this.#decoder.write(chunk, () => this.#decoded());
      return;
    }
    if (!this.#decoder && !this.#unreadable) this.#reader.feed(chunk);
    afterReading();
  }

  override _flush(done: TransformCallback): void {
    this.summarize();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#afterDecoding = undefined;
    this.#decoder?.destroy();
    done(error);
  }

  #decoded(): void {
    const next = this.#afterDecoding;
    this.#afterDecoding = undefined;
    next?.();
  }
}
