let currency = '$';

export function setCurrency(symbol) {
  currency = symbol;
}

export function parseCsv(text) {
  const cellsOf = (line) => [...`${line},`.matchAll(/(?:"([^"]*)"|([^,]*)),/g)].map((match) => match[1] ?? match[2]);
  const [header, ...rows] = text.split(/\r?\n/).filter(Boolean).map(cellsOf);
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

export function toCents(text) {
  if (!/^-?\d+(\.\d\d)?$/.test(text)) throw new Error(`Bad amount: ${text}`);
  return Math.round(Number(text) * 100);
}

export function formatCents(cents) {
  return `${cents < 0 ? '-' : ''}${currency}${(Math.abs(cents) / 100).toFixed(2)}`;
}

export function totalsBy(rows, column) {
  const totals = new Map();
  for (const row of rows) totals.set(row[column], (totals.get(row[column]) ?? 0) + toCents(row.amount));
  return [...totals].sort((a, b) => b[1] - a[1]);
}

export function renderTable(rows) {
  const width = (index) => Math.max(...rows.map((row) => row[index].length));
  return rows.map(([name, amount]) => `${name.padEnd(width(0))}  ${amount.padStart(width(1))}`).join('\n');
}

export function buildReport(text, column) {
  return renderTable(totalsBy(parseCsv(text), column).map(([name, cents]) => [name, formatCents(cents)]));
}
