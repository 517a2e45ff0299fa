import type { Prediction } from '../api/prediction.ts';
import { formatModel, formatUsd } from '../format.ts';
import { type Currency, formatPoints, type Limit, ofLimit, pointsOf } from '../plan.ts';

export interface AmountColumn {
  header: string;
  unit?: string;
  format: (amount: number) => string;
}

/**
 * A column of amounts in the user's currency, whose heading names the unit so that no cell has to. A plan has none until
 * the size of its limit has been learnt.
 */
export function amountColumn({
  currency,
  limits: [limit],
}: {
  currency: Currency;
  limits: Limit[];
}): AmountColumn | undefined {
  if (currency === 'list') return { header: 'Cost', format: formatUsd };
  return limit && { header: 'Use', unit: ofLimit(limit), format: (use) => formatPoints(pointsOf(use, limit)) };
}

/** Until a plan's limit has been learnt, a forecast gives use as a multiple of the recommended model's typical run. */
export function forecastColumn(prediction: Prediction): AmountColumn {
  const { model } = prediction.recommendation;
  const typical = prediction.models.find((each) => each.model === model)?.planUse?.p50 || 1;
  const format = (use: number): string => `${Number((use / typical).toPrecision(2))}×`;
  return amountColumn(prediction) ?? { header: 'Use', unit: `against ${formatModel(model)}`, format };
}

/** Its heading in a terminal. */
export function titleOf({ header, unit }: AmountColumn): string {
  return [header, unit].filter(Boolean).join(' ').toUpperCase();
}
