// Which meter a window of Anthropic's stands for.
import type { Meter } from '../../../../shared/meters.ts';

const HOUR_MS = 3_600_000;
/** These ids are stored, and are part of the control API. */
const KNOWN: Record<string, Pick<Meter, 'id' | 'name'>> = {
  '5h': { id: 'fiveHour', name: '5-hour' },
  '7d': { id: 'weekly', name: 'weekly' },
};
/** Fable's limit is the one that has "overage included". Any other ending is a family's own name. */
const FABLE_ENDINGS = ['oi', 'overage_included'];

/** From a name such as `5h`, `7d` or `7d_opus`. Undefined for one that gives no length. */
export function meterKindOf(window: string): Omit<Meter, 'utilization' | 'resetsAt'> | undefined {
  const [, count, unit, ending] = /^([1-9]\d?)([hd])(?:_([a-z][a-z_]{0,29}))?$/.exec(window) ?? [];
  if (!count) return undefined;
  const length = `${count}${unit}`;
  const lengthMs = Number(count) * (unit === 'd' ? 24 : 1) * HOUR_MS;
  const { id, name } = KNOWN[length] ?? { id: length, name: `${count}-${unit === 'd' ? 'day' : 'hour'}` };
  if (!ending) return { id, name, lengthMs, family: null };
  const family = FABLE_ENDINGS.includes(ending) ? 'fable' : ending;
  const title = family.charAt(0).toUpperCase() + family.slice(1).replaceAll('_', ' ');
  return { id: `${id}-${family}`, name: `${title} ${name}`, lengthMs, family };
}
