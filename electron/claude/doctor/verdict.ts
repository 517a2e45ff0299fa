import type { Check } from '../../../shared/api/connection.ts';

export type Verdict = Omit<Check, 'id'>;

export function ok(finding: string): Verdict {
  return { status: 'ok', finding, fix: null };
}

export function warning(finding: string, fix: string): Verdict {
  return { status: 'warning', finding, fix };
}

export function failed(finding: string, fix: string): Verdict {
  return { status: 'failed', finding, fix };
}

/** A URL as it may be shown: a password or a token can sit before the host or in the query. */
export function shownUrl(url: string): string {
  const parsed = URL.parse(url);
  return parsed?.host ? parsed.origin + parsed.pathname.replace(/\/$/, '') : 'something that is not a URL';
}
