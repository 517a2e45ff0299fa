import type { Currency } from '../../../shared/plan.ts';
import type { Level, Strategy } from '../../../shared/strategies.ts';
import type { Price } from '../../../shared/usage.ts';

/** The user's choices, resolved for one session. */
export interface Policy {
  strategy: Strategy;
  level: Level;
  /** Tokens of context that force a checkpoint. Null leaves it to the strategy. */
  ceiling: number | null;
  /** Tools whose calls and results stay whole. */
  neverFold: readonly string[];
  pinnedFiles: readonly string[];
  /** Whether Plateau may lengthen the cache's lifetime for a user who pauses. */
  extendCache: boolean;
  /** Whether a checkpoint compares files with the disk, only to learn that they have changed. */
  checkDisk: boolean;
  checkGuardedFolders: boolean;
  /** Whether a random share of the checkpoints is withheld, to compare what follows. */
  trial: boolean;
  /** `auto` tells by each call's login and reply. */
  currency: Currency | 'auto';
  /** The user's own prices, by exact model id. */
  prices: Readonly<Record<string, Price>>;
  /** For the experiment: the world's budget, and whether refetches may widen it. */
  worldBudget?: { tokens: number; adaptive: boolean };
  /** For the experiment: a file's text on disk, which then replaces the world's copy. */
  refreshFile?: (path: string) => string | undefined;
}

export const DEFAULT_POLICY: Readonly<Policy> = {
  strategy: 'auto',
  level: 'balanced',
  ceiling: null,
  neverFold: [],
  pinnedFiles: [],
  extendCache: true,
  checkDisk: false,
  checkGuardedFolders: false,
  trial: false,
  currency: 'auto',
  prices: {},
};
