// What `analyze` prints: the answer, then where the use went, the dearest work, and last the method.
import { CLIENT_NAMES } from '../../../shared/clients.ts';
import { byClient, type ClientAnalysis, waysIn } from '../../../shared/report/past-work.ts';
import { type Analysis, type AnalyzedStrategy, type Figures, SPENDING_LABELS } from '../../../shared/api/analysis.ts';
import { formatCost, formatCount, formatPercent, formatProject, isUnpriced } from '../../../shared/format.ts';
import {
  type Bill,
  billUnder,
  describeAmount,
  describeSaving,
  formatSaved,
  shareSaved,
} from '../../../shared/report/bill.ts';
import { billColumns, overSpan, pastCostColumn } from '../../../shared/report/columns.ts';
import { STRATEGY_DESCRIPTIONS } from '../../../shared/strategies.ts';
import { type Column, formatTable, plainText } from '../support/table.ts';

const BAR_WIDTH = 20;

export function describeAnalysis(whole: Analysis, limit: number): string {
  const parts = byClient(whole).map((part) => overSpan(part, 'days'));
  const constant = 'To replay constant too, which is for servers with no prompt cache, add --strategies all.';
  const notes = [...(whole.strategies.includes('constant') ? [] : [constant]), whole.note].join('\n');
  if (parts.length === 1)
    return [...parts.map((part) => `${answer(part)}\n\n${details(part, limit)}`), notes].join('\n');
  const nameOf = ({ client }: ClientAnalysis): string => CLIENT_NAMES[client].name;
  return [
    parts.map((part) => `${nameOf(part)}: ${answer(part)}`).join('\n'),
    ...parts.map((part) => `${nameOf(part)}\n${'='.repeat(nameOf(part).length)}\n${details(part, limit)}`),
    notes,
  ].join('\n\n');
}

function details(analysis: ClientAnalysis, limit: number): string {
  const { sessions, projects, unpricedModels } = analysis;
  const ranking = <Row extends Figures>(noun: string, rows: Row[], names: Column<Row>[]): string => {
    const which =
      rows.length > limit ? `the dearest ${formatCount(limit)} of ${formatCount(rows.length, noun)}` : `each ${noun}`;
    const table = formatTable(rows.slice(0, limit), [...names, ...figureColumns(analysis)]);
    return `What ${which} ${analysis.currency === 'plan' ? 'used' : 'cost'}, and what each strategy would save:\n${table}`;
  };
  return [
    spending(analysis),
    strategies(analysis),
    ranking('project', projects, [{ title: 'PROJECT', cell: ({ project }) => plainText(formatProject(project), 32) }]),
    ranking('session', sessions, [
      { title: 'SESSION', cell: ({ id }) => id.slice(0, 8) },
      { title: 'FIRST PROMPT', cell: ({ firstPrompt }) => plainText(firstPrompt ?? '', 32) },
    ]),
    unpricedModels.length > 0 &&
      plainText(`No price is known for ${unpricedModels.join(', ')}. Add one with \`plateau price\`.`),
    method(analysis),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function answer(analysis: Analysis): string {
  const { total, sessions, currency, limits, strategies: replayed } = analysis;
  const work = `${formatCount(sessions.length, 'session')} with ${formatCount(total.calls, 'call')}`;
  const spent =
    currency === 'list'
      ? `${work} cost ${formatCost(total)}.`
      : limits[0]
        ? `${work} used ${describeAmount(total.amounts.cost, analysis)}.`
        : `Replayed ${work}.`;
  if (isUnpriced(total) || !replayed.includes('auto')) return spent;
  return `${spent} Plateau would have ${describeSaving(billUnder('auto', total, analysis))}.`;
}

function spending(analysis: Analysis): string {
  const { cost, spending: parts, subagents } = analysis.total.amounts;
  const shareOf = (amount: number): number => (cost > 0 ? amount / cost : 0);
  const onPlan = analysis.currency === 'plan';
  const format = (amount: number): string =>
    onPlan ? formatPercent(shareOf(amount)) : describeAmount(amount, analysis);
  const table = formatTable(SPENDING_LABELS, [
    { title: onPlan ? 'WHERE THE PLAN WENT' : 'WHERE THE MONEY WENT', cell: ([, label]) => label },
    { title: onPlan ? 'SHARE' : 'COST', cell: ([part]) => format(parts[part]), align: 'right' },
    { title: '', cell: ([part]) => '█'.repeat(Math.round(BAR_WIDTH * Math.max(0, shareOf(parts[part])))) },
  ]);
  return subagents > 0 ? `${table}\nSubagents spent ${format(subagents)} of it.` : table;
}

function strategies(analysis: ClientAnalysis): string {
  const billOf = (way: AnalyzedStrategy | 'mod'): Bill => billUnder(way, analysis.total, analysis);
  const columns = billColumns([billOf('auto')], 'days').filter(({ kind }) => kind !== 'cost');
  return formatTable(waysIn(analysis), [
    { title: 'STRATEGY', cell: (way) => (way === 'mod' ? 'auto, by the mod' : way) },
    ...columns.map(({ kind, title, cell }) => ({
      title: kind === 'saved' ? 'WOULD SAVE' : title.toUpperCase(),
      cell: (way: AnalyzedStrategy | 'mod') => cell(billOf(way)),
      align: 'right' as const,
    })),
    { title: '', cell: (way) => (way === 'mod' ? 'Checkpoints only between turns' : STRATEGY_DESCRIPTIONS[way]) },
  ]);
}

function figureColumns(analysis: Analysis): Column<Figures>[] {
  const cost = pastCostColumn(analysis);
  const saved = (bill: Bill): string => formatSaved(bill) ?? formatPercent(shareSaved(bill));
  return [
    { title: 'CALLS', cell: ({ calls }) => formatCount(calls), align: 'right' },
    { title: cost.title.toUpperCase(), cell: cost.cell, align: 'right' },
    ...analysis.strategies.map((strategy) => ({
      title: strategy.toUpperCase(),
      cell: (row: Figures) => saved(billUnder(strategy, row, analysis)),
      align: 'right' as const,
    })),
  ];
}

function method({ currency, limits: [limit], total }: Analysis): string {
  const unit = limit
    ? `What was used and saved is a share of the ${limit.name} limit.`
    : 'The size of your limit is not known yet, so USED is a share of the total, and a saving is a share of that row’s use.';
  const paidIn =
    currency === 'plan'
      ? [
          unit,
          `These figures are for a plan. At list prices the calls would be ${formatCost(total)}: add --currency list to see it so.`,
        ]
      : ['These figures are for an API key. For a plan, add --currency plan.'];
  return paidIn.join('\n');
}
