// The chart in docs/benchmarks.md: one pair of bars a rule. It follows the reader's light or dark theme.

export interface ChartRow {
  name: string;
  /** Shares of the direct bill: on a plan, and on an API key. */
  costs: [number, number];
}

const LABEL_WIDTH = 250;
const UNIT_WIDTH = 330;
const ROW_HEIGHT = 38;
const TOP = 48;
/** Longer bars are cut off, so that the differences near 1 can still be seen. */
const LONGEST = 1.3;

export function savingsChart(rows: readonly ChartRow[]): string {
  const height = TOP + rows.length * ROW_HEIGHT + 6;
  const direct = LABEL_WIDTH + UNIT_WIDTH;
  const bars = rows.flatMap(({ name, costs }, row) => {
    const y = TOP + row * ROW_HEIGHT;
    const pair = costs.map((cost, index) => {
      const width = Math.round(Math.min(cost, LONGEST) * UNIT_WIDTH);
      const value = `<text x="${LABEL_WIDTH + width + 6}" y="${y + index * 14 + 10}" font-size="11">${cost > LONGEST ? '› ' : ''}${cost.toFixed(2)}</text>`;
      return `<rect class="s${index}" x="${LABEL_WIDTH}" y="${y + index * 14}" width="${width}" height="12" rx="2"/>${value}`;
    });
    return [`<text x="${LABEL_WIDTH - 10}" y="${y + 17}" text-anchor="end">${name}</text>`, ...pair];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 ${height}" font-family="system-ui, sans-serif" font-size="13" role="img">`,
    '<title>Cost as a share of the direct bill</title>',
    '<style>text{fill:#24292f}line{stroke:#57606a}.s0{fill:#0f766e}.s1{fill:#5eb8ad}@media(prefers-color-scheme:dark){text{fill:#e6edf3}line{stroke:#9198a1}}</style>',
    `<rect class="s0" x="${LABEL_WIDTH}" y="6" width="12" height="12" rx="2"/><text x="${LABEL_WIDTH + 18}" y="17">On a plan</text>`,
    `<rect class="s1" x="${LABEL_WIDTH + 150}" y="6" width="12" height="12" rx="2"/><text x="${LABEL_WIDTH + 168}" y="17">On an API key</text>`,
    `<line x1="${direct}" x2="${direct}" y1="40" y2="${height}" stroke-dasharray="3 3"/><text x="${direct}" y="35" font-size="11" text-anchor="middle">the direct bill</text>`,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
