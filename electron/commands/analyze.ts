import { type Command, InvalidArgumentError } from 'commander';
import { billUnder, describePoints, formatAmount, shareSaved } from '../../shared/report/bill.ts';
import { type Currency, pointsOf } from '../../shared/plan.ts';
import {
  ANALYZED_STRATEGIES,
  type Analysis,
  type AnalysisProgress,
  type AnalyzedStrategy,
  type Figures,
  SPENDING_LABELS,
  USUAL_STRATEGIES,
} from '../../shared/api/analysis.ts';
import { formatCost, formatCount, formatPercent, formatProject, formatUsd } from '../../shared/format.ts';
import { STRATEGY_DESCRIPTIONS } from '../../shared/strategies.ts';
import { analyze } from '../analysis/analyze.ts';
import { ownTranscripts } from '../clients/claude/transcripts/find.ts';
import { readOnce } from '../store/reader.ts';
import { seedPrompts } from '../accounting/forecasts/learning.ts';
import { readCurrency } from '../accounting/payment.ts';
import { readMethod } from '../analysis/use/method.ts';
import { withStore } from '../store/store.ts';
import { currencyOption, dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';
import { type Column, formatTable, plainText } from './support/table.ts';

interface Options {
  dataDir: string;
  strategies: AnalyzedStrategy[];
  limit: number;
  currency?: Currency;
  seed?: boolean;
  json?: boolean;
}

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\u001b[K';

export function register(program: Command): void {
  program
    .command('analyze')
    .description('estimate what Plateau would have saved on past Claude Code sessions')
    .argument('[path...]', 'transcripts, or folders of them (default: your own)')
    .option('--strategies <names>', `which to replay: all, or some of ${ANALYZED_STRATEGIES.join(',')}`, strategyList, [
      ...USUAL_STRATEGIES,
    ])
    .option('--limit <number>', 'how many projects and sessions to list; JSON has all', wholeNumber(1, 1_000_000), 10)
    .option('--seed', "teach the predictor these sessions' prompts")
    .addOption(currencyOption())
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(run);
}

function strategyList(text: string): AnalyzedStrategy[] {
  if (text === 'all') return [...ANALYZED_STRATEGIES];
  const names = new Set(text.split(',').map((name) => name.trim()));
  const known = ANALYZED_STRATEGIES.filter((strategy) => names.has(strategy));
  if (known.length < names.size) throw new InvalidArgumentError(`Choose from ${ANALYZED_STRATEGIES.join(', ')}.`);
  return known;
}

async function run(named: string[], { dataDir, strategies, limit, seed, json, currency }: Options): Promise<void> {
  const paths = named.length > 0 ? named : [ownTranscripts(process.env)];
  const method = await readOnce(dataDir, (db) => readMethod(db, strategies, currency ?? readCurrency(db, process.env)));
  const { analysis, prompts } = await analyze(paths, method, { onProgress: drawProgress }).finally(clearProgress);

  for (const { path, reason } of analysis.skipped) console.error(plainText(`Skipped ${path}: ${reason}.`));
  for (const { path, reason } of analysis.warnings) console.error(plainText(`In ${path}, ${reason}.`));
  if (json) printJson(analysis);
  else console.log(describe(analysis, limit));
  if (!seed) return;
  const seeded = await withStore(dataDir, (store) => store.write((db) => seedPrompts(db, prompts, Date.now())));
  console.error(`The predictor has learnt from ${formatCount(seeded, 'prompt')}.`);
}

function drawProgress({ files, totalFiles, share }: AnalysisProgress): void {
  if (!process.stderr.isTTY) return;
  const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  process.stderr.write(`${CLEAR_LINE}${bar} ${formatCount(files)} of ${formatCount(totalFiles, 'file')}`);
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

function describe(analysis: Analysis, limit: number): string {
  const { total, sessions, projects, strategies, unpricedModels } = analysis;
  const onPlan = analysis.currency === 'plan';
  const { amounts } = total;
  const shareOf = (amount: number): string => formatPercent(amounts.cost > 0 ? amount / amounts.cost : 0);
  const points = onPlan && describePoints(analysis.limits, (limit) => pointsOf(amounts.cost, limit));
  const cost = onPlan ? `${points ? `${points}, or ` : ''}${formatCost(total)} at list prices` : formatCost(total);
  const spent = onPlan ? `${shareOf(amounts.subagents)} of the plan use` : `${formatUsd(total.subagentUsd)} of that`;
  const subagents = total.subagentUsd > 0 ? ` Subagents spent ${spent}.` : '';
  /** An amount, where its unit is known, and its share of the whole. */
  const partOf = <Row>(title: string, amount: (row: Row) => number): Column<Row>[] => [
    ...(onPlan && !points
      ? []
      : [{ title, cell: (row: Row) => formatAmount(amount(row), analysis) ?? '', align: 'right' as const }]),
    { title: onPlan ? 'OF PLAN USE' : 'SHARE', cell: (row) => shareOf(amount(row)), align: 'right' },
  ];
  const figures: Column<Figures>[] = [
    { title: 'CALLS', cell: ({ calls }) => formatCount(calls), align: 'right' },
    { title: onPlan ? 'AT LIST PRICES' : 'COST', cell: formatCost, align: 'right' },
    ...strategies.map(
      (strategy): Column<Figures> => ({
        title: strategy.toUpperCase(),
        cell: (row) =>
          onPlan
            ? formatPercent(shareSaved(billUnder(strategy, row, analysis)))
            : formatUsd(row.savedUsd[strategy] ?? 0),
        align: 'right',
      }),
    ),
  ];
  const ranking = <Row extends Figures>(noun: string, rows: Row[], names: Column<Row>[]): string => {
    const which =
      rows.length > limit ? `the dearest ${formatCount(limit)} of ${formatCount(rows.length, noun)}` : `each ${noun}`;
    return `Cost and estimated saving for ${which}:\n${formatTable(rows.slice(0, limit), [...names, ...figures])}`;
  };
  return [
    `${formatCount(sessions.length, 'session')} with ${formatCount(total.calls, 'call')} cost ${cost}.${subagents}`,
    formatTable(SPENDING_LABELS, [
      { title: onPlan ? 'WHERE THE PLAN WENT' : 'WHERE THE MONEY WENT', cell: ([, label]) => label },
      ...partOf('COST', ([part]: (typeof SPENDING_LABELS)[number]) => amounts.spending[part]),
    ]),
    formatTable(strategies, [
      { title: onPlan ? 'WOULD SAVE UNDER' : 'STRATEGY', cell: (strategy) => strategy },
      ...partOf('WOULD SAVE', (strategy: AnalyzedStrategy) => amounts.saved[strategy] ?? 0),
      { title: '', cell: (strategy) => STRATEGY_DESCRIPTIONS[strategy] },
    ]),
    strategies.includes('auto') &&
      `Those are through the proxy. Through the mod, auto would save ${shareOf(amounts.savedViaMod)}.`,
    `These figures are for ${onPlan ? 'a Pro or Max plan. For an API key, add --currency list' : 'an API key. For a Pro or Max plan, add --currency plan'}.`,
    !strategies.includes('constant') &&
      'To replay constant too, which is for servers with no prompt cache, add --strategies all.',
    ranking('project', projects, [{ title: 'PROJECT', cell: ({ project }) => plainText(formatProject(project), 32) }]),
    ranking('session', sessions, [
      { title: 'SESSION', cell: ({ id }) => id.slice(0, 8) },
      { title: 'FIRST PROMPT', cell: ({ firstPrompt }) => plainText(firstPrompt ?? '', 32) },
    ]),
    unpricedModels.length > 0 &&
      plainText(`No price is known for ${unpricedModels.join(', ')}. Add one with \`plateau price\`.`),
    analysis.note,
  ]
    .filter(Boolean)
    .join('\n\n');
}
