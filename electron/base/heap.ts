// For the process that hosts the service, which runs all day. Unlike V8's size limits, these flags work after it has started.
import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 keeps over 100 MB for new objects. It never gives that back, so call this before loading much. */
export function keepNewSpaceSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** Left alone, V8 lets the heap grow to four times what is in use. */
export function keepHeapSmall(): void {
  keepNewSpaceSmall();
  setFlagsFromString('--heap-growing-percent=15');
}
