import type { Catalog } from '../cost/prices.ts';
import type { Currency } from '../../../shared/plan.ts';
import type { Level, Strategy } from '../../../shared/strategies.ts';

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
  prices: Catalog;
  /** For the experiment: the world's budget, and whether refetches may widen it. */
  worldBudget?: { tokens: number; adaptive: boolean };
  /** For the experiment: a file's text on disk, which then replaces the world's copy. */
  refreshFile?: (path: string) => string | undefined;
}
