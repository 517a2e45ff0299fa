// A plan's limits, as the client tells the mod of them.
import type { MeterReport } from '../../../core/cost/meter-report.ts';
import { isPlausible } from '../../../core/cost/meters.ts';
import { meterKindOf } from '../wire/meter-kinds.ts';
import type { ClientUsage } from './plugin/hooks/protocol.ts';

/** A mod is not told of extra usage, so a call made with the whole plan past a limit is taken for that. */
export function planIn({ rateLimits }: ClientUsage): MeterReport | undefined {
  const meters = rateLimits.flatMap(({ kind: window, percentUsed, resetsAt = '' }) => {
    const kind = meterKindOf(window.replace(/^five_hour/, '5h').replace(/^seven_day/, '7d'));
    return kind ? [{ ...kind, utilization: percentUsed / 100, resetsAt: Date.parse(resetsAt) || null }] : [];
  });
  const isExtraUsage = meters.some((meter) => meter.family === null && meter.utilization >= 1 && isPlausible(meter));
  return meters.length > 0 ? { meters, isExtraUsage } : undefined;
}
