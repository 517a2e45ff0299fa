import { createHash } from 'node:crypto';

export class CorruptionError extends Error {}

const SUM_LENGTH = 12;
const sumOf = (text) => createHash('sha1').update(text).digest('hex').slice(0, SUM_LENGTH);

export function seal(value) {
  const text = JSON.stringify(value);
  return `${sumOf(text)}${text}\n`;
}

/** Undefined for a line that is damaged or cut short. */
export function unseal(line) {
  const text = line.slice(SUM_LENGTH, -1);
  return line.endsWith('\n') && sumOf(text) === line.slice(0, SUM_LENGTH) ? JSON.parse(text) : undefined;
}
