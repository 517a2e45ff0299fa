import { type Command, InvalidArgumentError } from 'commander';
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
import { readPolicy } from '../store/choices.ts';
import { withStore } from '../store/store.ts';
import { dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';
import { type Column, formatTable, plainText } from './support/table.ts';

interface Options {
  dataDir: string;
  strategies: AnalyzedStrategy[];
  limit: number;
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

async function run(named: string[], { dataDir, strategies, limit, seed, json }: Options): Promise<void> {
  const paths = named.length > 0 ? named : [ownTranscripts(process.env)];
  const policy = await readOnce(dataDir, (db) => readPolicy(db, '', null, null));
  const { analysis, prompts } = await analyze(paths, { strategies, policy }, { onProgress: drawProgress }).finally(
    clearProgress,
  );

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
  const subagents = total.subagentUsd > 0 ? ` Subagents spent ${formatUsd(total.subagentUsd)} of that.` : '';
  const figures: Column<Figures>[] = [
    { title: 'CALLS', cell: ({ calls }) => formatCount(calls), align: 'right' },
    { title: 'COST', cell: formatCost, align: 'right' },
    ...strategies.map(
      (strategy): Column<Figures> => ({
        title: strategy.toUpperCase(),
        cell: ({ savedUsd }) => formatUsd(savedUsd[strategy] ?? 0),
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
    `${formatCount(sessions.length, 'session')} with ${formatCount(total.calls, 'call')} cost ${formatCost(total)}.${subagents}`,
    formatTable(SPENDING_LABELS, [
      { title: 'WHERE THE MONEY WENT', cell: ([, label]) => label },
      ...partOf(total, 'COST', ([part]: (typeof SPENDING_LABELS)[number]) => total.spending[part]),
    ]),
    formatTable(strategies, [
      { title: 'STRATEGY', cell: (strategy) => strategy },
      ...partOf(total, 'WOULD SAVE', (strategy: AnalyzedStrategy) => total.savedUsd[strategy] ?? 0),
      { title: '', cell: (strategy) => STRATEGY_DESCRIPTIONS[strategy] },
    ]),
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

/** Dollars, and their share of the whole cost. */
function partOf<Row>({ costUsd }: Figures, title: string, usd: (row: Row) => number): Column<Row>[] {
  return [
    { title, cell: (row) => formatUsd(usd(row)), align: 'right' },
    { title: 'SHARE', cell: (row) => formatPercent(costUsd > 0 ? usd(row) / costUsd : 0), align: 'right' },
  ];
}
