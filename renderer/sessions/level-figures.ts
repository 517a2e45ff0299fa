import type { Currency } from '../../shared/plan.ts';
import { LEVEL_FIGURES } from '../../shared/levels.ts';
import type { Level } from '../../shared/strategies.ts';

/** These are a few per cent, so whole numbers would hide the difference between levels. */
export function formatRate(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function describeLevel(level: Level, currency: Currency): string {
  const { saving, refetch } = LEVEL_FIGURES[level][currency];
  const of = currency === 'plan' ? 'of plan use' : "of an API key's bill";
  return `On recorded sessions in auto mode it saved ${formatRate(saving)} ${of}, with a refetch rate of ${formatRate(refetch)}.`;
}
