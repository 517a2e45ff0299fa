import type { Policy } from '../core/strategy/policy.ts';
import { LISTED } from '../models/catalog.ts';

/** For where no stored choice can be read, or none applies. */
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
  prices: LISTED,
};
