// Each call's body is a little longer than the one before, and outlives young garbage. Allocated anew every time, they
// force full collections and leave the allocator with holes that nothing fits, so their memory is used again.
import { MB } from './limits.ts';

export interface Body {
  bytes: Buffer;
  /** The bytes stay as they are until the returned function is called, and that of every other hold. */
  hold(this: void): () => void;
}

const GRAIN_BYTES = 64 * 1024;
const MOST_SPARE_BYTES = 8 * MB;
/** How much larger than its body a buffer may be. */
const MOST_SLACK = 1.25;

/** For bytes that are never used again. */
export function unpooled(bytes: Buffer): Body {
  return { bytes, hold: () => () => {} };
}

export class BodyPool {
  /** Oldest first. */
  readonly #spares: Buffer[] = [];

  /** Its bytes are whatever was there before. It returns to the pool when its last hold ends, if that ever does. */
  take(length: number): Body {
    const capacity = Math.ceil(length / GRAIN_BYTES) * GRAIN_BYTES;
    const index = this.#spares.findIndex((spare) => spare.length >= length && spare.length <= capacity * MOST_SLACK);
    const [buffer = Buffer.allocUnsafeSlow(capacity)] = index < 0 ? [] : this.#spares.splice(index, 1);
    const holds = new Set<object>();
    let isReturned = false;
    return {
      bytes: buffer.subarray(0, length),
      hold: () => {
        if (isReturned) throw new Error('a body was held after its memory had been given back');
        const release = (): void => {
          if (!holds.delete(release) || holds.size > 0) return;
          isReturned = true;
          this.#keep(buffer);
        };
        holds.add(release);
        return release;
      },
    };
  }

  #keep(buffer: Buffer): void {
    if (buffer.length > MOST_SPARE_BYTES) return;
    this.#spares.push(buffer);
    let bytes = this.#spares.reduce((sum, spare) => sum + spare.length, 0);
    while (bytes > MOST_SPARE_BYTES) bytes -= this.#spares.shift()?.length ?? bytes;
  }
}
