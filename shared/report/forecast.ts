import type { Prediction } from '../api/prediction.ts';
import { formatUsd } from '../format.ts';
import { meterTitle } from '../meters.ts';
import { pointsOf } from '../plan.ts';

/** The heading of a forecast's plan use, and its figures. */
export function planUseColumn({ limits: [limit] }: Prediction): { title: string; format: (use: number) => string } {
  return limit
    ? { title: `${meterTitle(limit)} points`, format: (use) => pointsOf(use, limit).toFixed(1) }
    : { title: 'At plan weights', format: formatUsd };
}
