import { existsSync } from 'node:fs';
import { FeedError } from './errors.js';

export async function dailyTotals(supplier, text) {
  const file = new URL(`importers/${supplier}.js`, import.meta.url);
  if (!existsSync(file)) throw new FeedError('FEED_TOTALS', `Unknown supplier ${supplier}`);
  const { parse } = await import(file);
  const totals = {};
  for (const line of text.split('\n').filter((row) => row.trim())) {
    const order = parse(line);
    if (order) totals[order.day] = (totals[order.day] ?? 0) + order.cents * order.quantity;
  }
  return totals;
}
