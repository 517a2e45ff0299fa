import type { Check } from '../../../../shared/api/connection.ts';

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
