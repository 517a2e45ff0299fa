// Advice in a terminal.
import {
  type Advice,
  type AdviceChange,
  type AdviceReport,
  describeBasis,
  formatSaving,
  formatShare,
} from '../../../shared/api/advice.ts';
import { nameClients } from '../../../shared/clients.ts';
import { formatCount, formatTokens, localDay } from '../../../shared/format.ts';
import { amountColumn } from '../../../shared/report/amount-column.ts';
import { type Column, formatTable, plainText } from '../support/table.ts';

const MOST_PREAMBLE_ITEMS = 10;

export function describeReport(report: AdviceReport, project: string | undefined): string {
  const { parts, preamble } = report.breakdown;
  const more = preamble.length - MOST_PREAMBLE_ITEMS;
  const scope = project ? ', with the same --project,' : '';
  const amounts = amountColumn(report);
  const portion: Column<{ share: number; cost: number }>[] = [
    { title: 'SHARE', cell: ({ share }) => formatShare(share), align: 'right' },
    { title: amounts.title.toUpperCase(), cell: ({ cost }) => amounts.format(cost), align: 'right' },
  ];
  return [
    plainText(report.basis),
    parts.length > 0 && formatTable(parts, [{ title: 'WHERE IT WENT', cell: ({ label }) => label }, ...portion]),
    preamble.length > 0 &&
      formatTable(preamble.slice(0, MOST_PREAMBLE_ITEMS), [
        { title: 'IN THE PREAMBLE', cell: ({ kind, name }) => plainText(`${kind}: ${name}`, 70) },
        { title: 'TOKENS', cell: ({ tokens }) => formatTokens(tokens), align: 'right' },
        ...portion,
      ]) + (more > 0 ? `\n--json lists ${formatCount(more, 'smaller item')} too.` : ''),
    ...report.advice.map(describeAdvice),
    report.verdict,
    report.advice.some(({ canApply }) => canApply) &&
      `\`plateau advise --apply ID\`${scope} shows a change and asks before making it.`,
    ...report.applied.map(({ id, title, at, settingsPath, effect }) =>
      indented(`Applied ${localDay(at)}: ${title} (${id})`, [`In ${settingsPath}.`, effect]),
    ),
    ...report.clients
      .filter((other) => other !== report.client)
      .map((other) => `\`plateau advise --client ${other}\` reports on your work in ${nameClients([other])}.`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeAdvice(advice: Advice): string {
  const { id, title, savedRange, saved, evidence, givesUp, byHand } = advice;
  return indented(`${title} (${id}): saves ${formatSaving(advice)}, ${savedRange ? 'perhaps ' : ''}${saved}`, [
    ...evidence,
    describeBasis(advice),
    `Gives up: ${givesUp}`,
    ...(byHand ? [`By hand: ${byHand}`] : []),
  ]);
}

export function describeChange(advice: Advice, { settingsPath, entries, caveats }: AdviceChange): string {
  const lines = entries.map(({ key, value, replaces }) => `${key}: ${value}${replaces ? ` (now ${replaces})` : ''}`);
  const change = indented(`Plateau writes this to ${settingsPath}:`, lines);
  return [describeAdvice(advice), change, ...caveats.map((caveat) => plainText(caveat))].join('\n\n');
}

function indented(heading: string, lines: readonly string[]): string {
  return [plainText(heading), ...lines.map((line) => `  ${plainText(line)}`)].join('\n');
}
