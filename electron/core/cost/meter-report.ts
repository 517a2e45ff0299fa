import type { Meter } from '../../../shared/meters.ts';

/** What one reply said of a plan's limits. */
export interface MeterReport {
  meters: Meter[];
  /** Extra usage is billed at list prices. */
  isExtraUsage: boolean;
}
