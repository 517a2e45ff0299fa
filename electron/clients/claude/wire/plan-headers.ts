// A plan's limits, read off a reply's headers. Anthropic publishes no schema for them, so any may be missing.
import type { Meter } from '../../../../shared/meters.ts';
import type { MeterReport } from '../../../core/cost/meter-report.ts';
import type { Headers } from '../../http/headers.ts';
import { meterKindOf } from './meter-kinds.ts';

const PREFIX = 'anthropic-ratelimit-unified-';
const UTILIZATION = new RegExp(`^${PREFIX}(.+)-utilization$`);

/** Undefined for a reply with no meter, as on an API key. */
export function planIn(headers: Headers): MeterReport | undefined {
  const field = (name: string): string => [headers[PREFIX + name]].flat()[0] ?? '';
  const figure = (name: string): number | undefined =>
    /^\d{1,11}(\.\d+)?$/.test(field(name)) ? Number(field(name)) : undefined;
  const meters = Object.keys(headers).flatMap((header): Meter[] => {
    const window = UTILIZATION.exec(header)?.[1];
    const kind = window && meterKindOf(window);
    if (!kind) return [];
    const [utilization, resetSeconds] = [figure(`${window}-utilization`), figure(`${window}-reset`)];
    if (utilization === undefined) return [];
    return [{ ...kind, utilization, resetsAt: resetSeconds ? resetSeconds * 1000 : null }];
  });
  // Extra usage that is allowed is only in use once the plan itself has said no.
  const isPastLimit = field('status') === 'rejected' || field('representative-claim') === 'overage';
  const isExtraUsage =
    field('overage-in-use') === 'true' || (isPastLimit && field('overage-status').startsWith('allowed'));
  return meters.length > 0 || isExtraUsage ? { meters, isExtraUsage } : undefined;
}
