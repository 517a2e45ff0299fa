import { toCents } from './money.js';

export function totalsBy(rows, column) {
  const sum = (group) => group.reduce((total, row) => total + toCents(row.amount), 0);
  return Array.from(
    Map.groupBy(rows, (row) => row[column]),
    ([name, group]) => [name, sum(group)],
  ).sort((a, b) => b[1] - a[1]);
}
