import type { Check } from '../../../shared/api/connection.ts';
import type { Verdict } from '../interfaces/connector.ts';

export type { Verdict };

export function named(id: Check['id'], verdicts: Verdict[]): Omit<Check, 'client'>[] {
  return verdicts.map((verdict) => ({ id, ...verdict }));
}

export function ok(finding: string): Verdict {
  return { status: 'ok', finding, fix: null };
}

export function warning(finding: string, fix: string): Verdict {
  return { status: 'warning', finding, fix };
}

export function failed(finding: string, fix: string): Verdict {
  return { status: 'failed', finding, fix };
}

/** Plateau's error messages end with their fix. */
export function fromMessage(message: string): Verdict {
  const split = message.lastIndexOf('. ');
  return split < 0 ? failed(message, 'Correct that.') : failed(message.slice(0, split + 1), message.slice(split + 2));
}
