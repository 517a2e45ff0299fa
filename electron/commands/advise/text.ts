// Advice in a terminal.
import {
  type Advice,
  type AdviceChange,
  type AdviceReport,
  type BreakGroup,
  type CacheBreak,
  describeBasis,
  describeBreaks,
  formatSaving,
  formatShare,
  formatShareRange,
  OUTPUT_KINDS,
} from '../../../shared/api/advice.ts';
import { nameClients } from '../../../shared/clients.ts';
import { formatCount, formatProject, formatTokens, localDay } from '../../../shared/format.ts';
import { amountColumn, titleOf } from '../../../shared/report/amount-column.ts';
import { type Column, formatTable, plainText } from '../support/table.ts';

const MOST_ROWS = 10;
const MOST_BREAKS_OF_A_CAUSE = 5;

type Portion = { share: number; cost: number };

/** The answer comes last, where a terminal leaves it in view. */
export function describeReport(report: AdviceReport, project: string | undefined): string {
  const { breakdown, cacheBreaks, costliest } = report;
  const scope = project ? ', with the same --project,' : '';
  const amounts = amountColumn(report);
  const portion: Column<Portion>[] = [{ title: 'SHARE', cell: ({ share }) => formatShare(share), align: 'right' }];
  if (amounts) portion.push({ title: titleOf(amounts), cell: ({ cost }) => amounts.format(cost), align: 'right' });
  const tokens: Column<{ tokens: number }> = {
    title: 'TOKENS',
    cell: (row) => formatTokens(row.tokens),
    align: 'right',
  };
  return [
    plainText(report.basis),
    firstRows(breakdown.parts, [{ title: 'WHERE IT WENT', cell: ({ label }) => label }, ...portion], Infinity),
    firstRows(breakdown.preamble, [
      { title: 'IN THE PREAMBLE', cell: ({ kind, name }) => plainText(`${kind}: ${name}`, 70) },
      tokens,
      ...portion,
    ]),
    firstRows(costliest, [
      { title: 'COSTLIEST RESULTS', cell: ({ kind, name }) => `${OUTPUT_KINDS[kind]}: ${lastPart(name, 60)}` },
      { title: 'TIMES', cell: ({ times }) => formatCount(times), align: 'right' },
      tokens,
      ...portion,
    ]),
    report.calls > 0 && `WHAT BROKE THE CACHE\n${describeBreaks(cacheBreaks)}`,
    ...cacheBreaks.map((group) => describeCause(group, [tokens, ...portion])),
    ...report.advice.map((advice) => describeAdvice(advice, amounts !== undefined)),
    describeCapAdvice(report, scope),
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

/** Empty with no rows. */
function firstRows<Row>(rows: readonly Row[], columns: Column<NoInfer<Row>>[], most = MOST_ROWS): string {
  const more = rows.length > most ? `\n--json lists ${formatCount(rows.length - most)} more.` : '';
  return rows.length > 0 ? formatTable(rows.slice(0, most), columns) + more : '';
}

/** A path is told by its end. */
function lastPart(name: string, longest: number): string {
  return name.length > longest ? `…${name.slice(1 - longest).toWellFormed()}` : name;
}

function describeCause({ label, fix, share, breaks }: BreakGroup, sizes: Column<CacheBreak>[]): string {
  const columns: Column<CacheBreak>[] = [
    { title: 'WHEN', cell: ({ at }) => `${localDay(at)} ${new Date(at).toTimeString().slice(0, 5)}` },
    { title: 'SESSION', cell: ({ sessionId, inSubagent }) => sessionId.slice(0, 8) + (inSubagent ? ' subagent' : '') },
    { title: 'PROJECT', cell: ({ project }) => plainText(formatProject(project), 24) },
  ];
  if (breaks.some(({ detail }) => detail))
    columns.push({ title: 'WHAT', cell: ({ detail }) => lastPart(detail ?? '', 40) });
  const costliestFirst = breaks.toSorted((a, b) => b.cost - a.cost);
  const table = firstRows(costliestFirst, [...columns, ...sizes], MOST_BREAKS_OF_A_CAUSE);
  const heading = `${label}: ${formatCount(breaks.length, 'break')}, ${formatShare(share)} of your use`;
  return `${heading}\n${`${fix}\n${table}`.replace(/^/gm, '  ')}`;
}

/** Empty where no cap is advised. */
function describeCapAdvice({ caps, capsAssume }: AdviceReport, scope: string): string {
  if (caps.length === 0) return '';
  const flags = caps.map(
    ({ name, value }) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${value}`,
  );
  return indented('Caps, which can hold always or only while a limit is running out', [
    ...caps.map(
      ({ title, savedRange, evidence }) => `${title}: saves ${formatShareRange(savedRange)} of your use. ${evidence}`,
    ),
    capsAssume,
    `\`plateau cap ${flags.join(' ')}\`${scope} sets ${caps.length === 1 ? 'it' : 'them'}.`,
  ]);
}

function describeAdvice(advice: Advice, withAmount = false): string {
  const { id, title, savedRange, saved, evidence, givesUp, byHand } = advice;
  const amount = withAmount ? `, ${savedRange ? 'perhaps ' : 'or '}${saved}` : '';
  return indented(`${title} (${id}): saves ${formatSaving(advice)} of your use${amount}`, [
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
