// A plan's limits, read off a reply's headers. Anthropic publishes no schema for them, so any may be missing.
import type { Meter } from '../../../../shared/api/overview.ts';
import type { ReplySummary } from '../../../core/engine/ports.ts';
import type { Headers } from './envelope.ts';

/** Undefined for a reply with no meter, as on an API key. */
export function planIn(headers: Headers): ReplySummary['plan'] {
  const field = (name: string): string => [headers[`anthropic-ratelimit-unified-${name}`]].flat()[0] ?? '';
  const figure = (name: string): number | undefined =>
    /^\d{1,11}(\.\d+)?$/.test(field(name)) ? Number(field(name)) : undefined;
  const meterOf = (window: string): Meter | null => {
    const [utilization, resetSeconds] = [figure(`${window}-utilization`), figure(`${window}-reset`)];
    if (utilization === undefined) return null;
    return { utilization, resetsAt: resetSeconds === undefined ? null : resetSeconds * 1000 };
  };
  const meters = { fiveHour: meterOf('5h'), weekly: meterOf('7d') };
  // Extra usage that is allowed is only in use once the plan itself has said no.
  const isPastLimit = field('status') === 'rejected' || field('representative-claim') === 'overage';
  const isExtraUsage =
    field('overage-in-use') === 'true' || (isPastLimit && field('overage-status').startsWith('allowed'));
  return meters.fiveHour || meters.weekly || isExtraUsage ? { meters, isExtraUsage } : undefined;
}
