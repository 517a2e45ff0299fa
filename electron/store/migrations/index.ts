import { CAP_TABLES } from './caps.ts';
import { ACCOUNT_TABLES } from './accounts.ts';
import { DELETION_TABLES } from './deletions.ts';
import { FORECAST_TABLES } from './forecasts.ts';
import { LEDGER_TABLES } from './ledger.ts';
import { MEMORY_TABLES } from './memory.ts';
import { PLAN_TABLES } from './plans.ts';
import { QUOTE_COLUMN } from './quotes.ts';
import { STEERING_TABLES } from './steering.ts';

/** SQL, oldest first. The database's `user_version` counts those applied, so a released entry never changes or moves. */
export const MIGRATIONS: readonly string[] = [
  MEMORY_TABLES,
  LEDGER_TABLES,
  FORECAST_TABLES,
  PLAN_TABLES,
  STEERING_TABLES,
  ACCOUNT_TABLES,
  QUOTE_COLUMN,
  CAP_TABLES,
  DELETION_TABLES,
];
