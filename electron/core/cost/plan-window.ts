// What one five-hour window has shown so far: the meters' readings, and the use that went through Plateau between them.
import type { PlanMeters } from '../../../shared/api/overview.ts';
import { addUse, NO_USE, type Unweighted } from './plan.ts';
import type { MeteredWindow } from './plan-learner.ts';

type Meters = Pick<PlanMeters, 'fiveHour' | 'weekly'>;

export interface Readings {
  first: Meters;
  last: Meters;
  use: Unweighted;
  /** The meters lag, so the latest call is not yet in its own reply's reading. */
  uncounted: Unweighted;
}

export function readingsAfter(before: Readings | undefined, meters: Meters, use: Unweighted): Readings {
  if (!before) return { first: meters, last: meters, use: NO_USE, uncounted: use };
  // Replies that overlap end out of order, and within a window a meter never falls.
  const isLater = (meters.fiveHour?.utilization ?? 0) >= (before.last.fiveHour?.utilization ?? 0);
  return { ...before, last: isLater ? meters : before.last, use: addUse(before.use, before.uncounted), uncounted: use };
}

export function meteredWindowOf({ first, last, use }: Readings): MeteredWindow {
  const moved = (meter: keyof Meters): number => (last[meter]?.utilization ?? 0) - (first[meter]?.utilization ?? 0);
  const hasWeekly = first.weekly !== null && first.weekly.resetsAt === last.weekly?.resetsAt && moved('weekly') >= 0;
  const isFromEmpty = first.fiveHour?.utilization === 0;
  return { use, fiveHour: moved('fiveHour'), weekly: hasWeekly ? moved('weekly') : null, isFromEmpty };
}
