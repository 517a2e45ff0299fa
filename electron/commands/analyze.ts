import type { ClientId } from '../../shared/clients.ts';
import { foldersToAnalyze } from '../analysis/transcripts/find.ts';
import { describeAnalysis } from './analyze/text.ts';
import { type Command, InvalidArgumentError } from 'commander';
import { type Currency } from '../../shared/plan.ts';
import {
  ANALYZED_STRATEGIES,
  type AnalysisProgress,
  type AnalyzedStrategy,
  USUAL_STRATEGIES,
} from '../../shared/api/analysis.ts';
import { formatCount } from '../../shared/format.ts';
import { analyze } from '../analysis/analyze.ts';
import { readOnce } from '../store/reader.ts';
import { seedPrompts } from '../accounting/forecasts/learning.ts';
import { readCurrency } from '../accounting/payment.ts';
import { readMethods } from '../analysis/use/method.ts';
import { withStore } from '../store/store.ts';
import { clientOption, currencyOption, dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';
import { plainText } from './support/table.ts';

interface Options {
  dataDir: string;
  strategies: AnalyzedStrategy[];
  limit: number;
  client?: ClientId;
  currency?: Currency;
  seed?: boolean;
  json?: boolean;
}

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\u001b[K';

export function register(program: Command): void {
  program
    .command('analyze')
    .description('estimate what Plateau would have saved on past sessions')
    .argument('[path...]', 'transcripts, or folders of them (default: your own)')
    .option('--strategies <names>', `which to replay: all, or some of ${ANALYZED_STRATEGIES.join(',')}`, strategyList, [
      ...USUAL_STRATEGIES,
    ])
    .option('--limit <number>', 'how many projects and sessions to list; JSON has all', wholeNumber(1, 1_000_000), 10)
    .option('--seed', "teach the predictor these sessions' prompts")
    .addOption(clientOption("with no path, read only this client's transcripts"))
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

async function run(named: string[], options: Options): Promise<void> {
  const { dataDir, strategies, limit, seed, json, client, currency } = options;
  const paths = named.length > 0 ? named : foldersToAnalyze(process.env, client);
  const methods = await readOnce(dataDir, (db) =>
    readMethods(db, strategies, (each) => currency ?? readCurrency(db, process.env, each)),
  );
  const { analysis, prompts } = await analyze(paths, methods, { onProgress: drawProgress }).finally(clearProgress);

  for (const { path, reason } of analysis.skipped) console.error(plainText(`Skipped ${path}: ${reason}.`));
  for (const { path, reason } of analysis.warnings) console.error(plainText(`In ${path}, ${reason}.`));
  if (json) printJson(analysis);
  else console.log(describeAnalysis(analysis, limit));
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
