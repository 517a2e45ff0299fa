// Reads parts of JSON that came from outside, and so may hold anything.
import { isRecord } from '../../core/history/wire.ts';

export function objectIn(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** Undefined for text that is not JSON. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return objectIn(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Zero for anything but a positive whole number. */
export function countIn(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** Undefined for anything but a string with something in it. */
export function stringIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
