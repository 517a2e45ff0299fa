import { formatPercent } from '../../shared/format.ts';
import { LEVEL_FIGURES } from '../../shared/levels.ts';
import type { Level } from '../../shared/strategies.ts';

/** Refetch rates are a few per cent, so whole numbers would hide the difference between levels. */
export function formatRate(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function describeLevel(level: Level): string {
  const { saving, savingOnApiKey, refetch } = LEVEL_FIGURES[level];
  const saved = `${formatPercent(saving)} (${formatPercent(savingOnApiKey)} on an API key)`;
  return `On recorded sessions it saved ${saved}, with a refetch rate of ${formatRate(refetch)}.`;
}

export const SUBSCRIBER_NOTE =
  'How much cached reads weigh in your limits is not published. If your plan does not count them, Careful is the safe choice.';
