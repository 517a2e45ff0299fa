// A plan's limits, as the client tells the mod of them.
import type { MeterReport } from '../../../core/cost/meter-report.ts';
import type { ClientUsage } from './plugin/hooks/protocol.ts';

/** A mod is not told of extra usage, so a call made with a meter past its limit is taken for that. */
export function planIn({ rateLimits }: ClientUsage): MeterReport | undefined {
  const meterOf = (kind: string) => {
    const limit = rateLimits.find((each) => each.kind === kind);
    return limit ? { utilization: limit.percentUsed / 100, resetsAt: Date.parse(limit.resetsAt ?? '') || null } : null;
  };
  const meters = { fiveHour: meterOf('five_hour'), weekly: meterOf('seven_day') };
  const known = Object.values(meters).filter((meter) => meter !== null);
  return known.length > 0 ? { meters, isExtraUsage: known.some(({ utilization }) => utilization >= 1) } : undefined;
}
