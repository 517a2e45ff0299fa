import { setFlagsFromString } from 'node:v8';

/**
 * For the process that hosts the service, which runs all day. Left alone, V8 lets the heap grow to four times what is in
 * use, and keeps over 100 MB more for new objects. Unlike its size limits, these two flags work after it has started.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=15');
  setFlagsFromString('--semi-space-growth-factor=1');
}
