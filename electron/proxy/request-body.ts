import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { type Body, type BodyPool, unpooled } from './body-pool.ts';
import { createDecoder } from './encoding.ts';
import { type Limits, MB } from './limits.ts';
import { Refusal } from './refusal.ts';

/** The memory that all requests' bodies share. */
export class BodyBudget {
  readonly #limits: Limits;
  #held = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** One request's share. */
  open(): Allowance {
    let taken = 0;
    return {
      take: (bytes, bodyBytes) => {
        const { bodyBytes: most, heldBytes } = this.#limits;
        if (bodyBytes > most) {
          return new Refusal(413, `The request is over Plateau's limit of ${most / MB} MB. Use /compact or /clear.`);
        }
        if (this.#held + bytes > heldBytes) {
          const message = `Plateau is holding its limit of ${heldBytes / MB} MB of requests. Try again in a moment.`;
          return new Refusal(503, message, { passing: true });
        }
        this.#held += bytes;
        taken += bytes;
        return undefined;
      },
      release: () => {
        this.#held -= taken;
        taken = 0;
      },
    };
  }
}

export interface Allowance {
  /** Asks for `bytes` more, which bring one body to `bodyBytes`. */
  take(bytes: number, bodyBytes: number): Refusal | undefined;
  release(this: void): void;
}

/**
 * Gives the body in one buffer. It calls back in the turn in which the last byte arrives, since every hop through the
 * event loop is added to each call's delay. A client that leaves midway gets no call.
 */
export function readBody(
  request: IncomingMessage,
  allowance: Allowance,
  pool: BodyPool,
  done: (body: Body | Refusal) => void,
): void {
  const length = Number(request.headers['content-length']);
  if (!(length > 0))
    return collect(request, allowance, (bytes) => done(bytes instanceof Refusal ? bytes : unpooled(bytes)));
  const refusal = allowance.take(length, length);
  if (refusal) return done(refusal);
  const body = pool.take(length);
  let filled = 0;
  request.on('data', (chunk: Buffer) => {
    filled += chunk.copy(body.bytes, filled);
    if (filled === length) done(body);
  });
}

/** Gives undefined for an encoding that is unknown or broken, which the upstream can judge for itself. */
export function decodeBody(
  body: Buffer,
  contentEncoding: string,
  allowance: Allowance,
  done: (decoded: Buffer | Refusal | undefined) => void,
): void {
  const decoder = createDecoder(contentEncoding, MB);
  if (!decoder) return done(undefined);
  decoder.once('error', () => done(undefined));
  collect(decoder, allowance, (decoded) => {
    decoder.destroy();
    done(decoded);
  });
  decoder.end(body);
}

function collect(source: Readable, allowance: Allowance, done: (body: Buffer | Refusal) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  const onEnd = (): void => done(Buffer.concat(chunks.splice(0), size));
  const onData = (chunk: Buffer): void => {
    size += chunk.length;
    const refusal = allowance.take(chunk.length, size);
    if (!refusal) return void chunks.push(chunk);
    chunks.length = 0;
    source.off('data', onData).off('end', onEnd);
    done(refusal);
  };
  source.on('data', onData).once('end', onEnd);
}
