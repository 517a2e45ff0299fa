import type { Dialect, Reader } from '../history/dialect.ts';

/** How far a checkpoint may go. Each depth also does all that those before it do. */
export const DEPTHS = [
  /** Results become stubs, and nothing else changes. */
  'results',
  /** So do reports and file text inside notices, and what lies past the horizon is archived. Every other call stays. */
  'notices',
  /** A run of rounds of which nothing is kept becomes a record. */
  'calls',
  /** A record shows only its newest page, so that the context levels off. */
  'records',
] as const;

export interface FoldRules {
  /** The same for two sets of rules that fold alike. */
  key: string;
  depth: (typeof DEPTHS)[number];
  dialect: Dialect;
  reader: Reader;
  /** Tools whose calls and results stay whole. */
  neverFold: readonly string[];
  /** Where the saved files go, with its closing slash. */
  folder: string;
  /** The working directory, where relative paths start. */
  project: string | null;
}

export function goesAsFarAs({ depth }: FoldRules, wanted: FoldRules['depth']): boolean {
  return DEPTHS.indexOf(depth) >= DEPTHS.indexOf(wanted);
}
