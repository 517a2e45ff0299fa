import type { PlanMeters } from '../../../shared/api/overview.ts';

/** What one reply said of a plan's limits. */
export interface MeterReport {
  meters: Omit<PlanMeters, 'readAt'>;
  /** Extra usage is billed at list prices. */
  isExtraUsage: boolean;
}
