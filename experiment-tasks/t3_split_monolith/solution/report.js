import { parseCsv } from './lib/csv.js';
import { formatCents, toCents } from './lib/money.js';
import { renderTable } from './lib/table.js';
import { totalsBy } from './lib/totals.js';

export { formatCents, parseCsv, renderTable, toCents, totalsBy };

export function buildReport(text, column, currency = '$') {
  return renderTable(totalsBy(parseCsv(text), column).map(([name, cents]) => [name, formatCents(cents, currency)]));
}
