export function renderTable(rows) {
  const [left, right] = [0, 1].map((index) => Math.max(...rows.map((row) => row[index].length)));
  return rows.map(([name, amount]) => `${name.padEnd(left)}  ${amount.padStart(right)}`).join('\n');
}
