import { formatUsd } from '../format.ts';
import { type Currency, type Limit, pointsOf } from '../plan.ts';

export interface AmountColumn {
  title: string;
  format: (amount: number) => string;
}

/** A column of amounts in the user's currency, whose heading names the unit so that no cell has to. */
export function amountColumn({ currency, limits: [limit] }: { currency: Currency; limits: Limit[] }): AmountColumn {
  if (currency === 'list') return { title: 'Cost', format: formatUsd };
  return limit
    ? { title: `Points of the ${limit.name} limit`, format: (use) => pointsOf(use, limit).toFixed(1) }
    : { title: 'At plan weights', format: formatUsd };
}
