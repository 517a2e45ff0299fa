// A plan's limits, read off a reply's headers. Which of them is "primary" differs by plan, so each goes by its length.
import type { Meter } from '../../../../shared/meters.ts';
import type { MeterReport } from '../../../core/cost/meter-report.ts';
import { type Headers, headerOf } from '../../http/headers.ts';

/** The first group is `x-codex` for the limits that all models count against, and longer for one model's own. */
const USED = /^(x-codex[a-z0-9-]*?)-(?:primary|secondary)-used-percent$/;

const HOUR = 60;
const DAY = 24 * HOUR;

/** These ids are stored, and are part of the control API. */
function kindOf(minutes: number): Pick<Meter, 'id' | 'name'> {
  const [hours, days] = [Math.round(minutes / HOUR), Math.round(minutes / DAY)];
  if (minutes < HOUR) return { id: `${minutes}m`, name: `${minutes}-minute` };
  if (hours === 5) return { id: 'fiveHour', name: '5-hour' };
  if (hours < 24) return { id: `${hours}h`, name: `${hours}-hour` };
  if (days === 7) return { id: 'weekly', name: 'weekly' };
  return days >= 28 && days <= 31 ? { id: 'monthly', name: 'monthly' } : { id: `${days}d`, name: `${days}-day` };
}

/** Undefined for a reply with no meter, as on an API key. */
export function metersIn(headers: Headers): MeterReport | undefined {
  const figure = (name: string): number | undefined => {
    const value = headerOf(headers, name) ?? '';
    return /^\d{1,11}(\.\d+)?$/.test(value) ? Number(value) : undefined;
  };
  const meters = Object.keys(headers).flatMap((header): Meter[] => {
    const limit = USED.exec(header)?.[1];
    if (!limit) return [];
    const [percent, minutes, resetSeconds] = ['used-percent', 'window-minutes', 'reset-at'].map((name) =>
      figure(header.replace('used-percent', name)),
    );
    if (percent === undefined || !minutes) return [];
    const reading = {
      lengthMs: minutes * 60_000,
      utilization: percent / 100,
      resetsAt: resetSeconds ? resetSeconds * 1000 : null,
    };
    const { id, name } = kindOf(minutes);
    if (limit === 'x-codex') return [{ id, name, family: null, ...reading }];
    const model = headerOf(headers, `${limit}-limit-name`)?.slice(0, 50);
    return model
      ? [{ id: `${id}-${model.toLowerCase()}`, name: `${model} ${name}`, family: model.toLowerCase(), ...reading }]
      : [];
  });
  // Past a limit, bought credits pay, at list prices.
  const isPastLimit = meters.some(({ family, utilization }) => family === null && utilization >= 1);
  const hasCredits = /^(true|1)$/i.test(headerOf(headers, 'x-codex-credits-has-credits') ?? '');
  return meters.length > 0 ? { meters, isExtraUsage: isPastLimit && hasCredits } : undefined;
}
