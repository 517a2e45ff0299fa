import type { Prediction } from '../api/prediction.ts';
import { formatUsd } from '../format.ts';

/** The heading of a forecast's plan use, and its figures. */
export function planUseColumn({ fiveHourLimit }: Prediction): { title: string; format: (use: number) => string } {
  return fiveHourLimit
    ? { title: '5-hour points', format: (use) => ((100 * use) / fiveHourLimit).toFixed(1) }
    : { title: 'At plan weights', format: formatUsd };
}
