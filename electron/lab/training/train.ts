// npm run train -- TASK_RUNS TRANSCRIPTS: fits the predictor, prints how well it does, and writes weights.json.
// Nothing in it is random, so the same data gives the same file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Accuracy } from '../../../shared/api/prediction.ts';
import { formatPercent } from '../../../shared/format.ts';
import { UserError } from '../../base/user-error.ts';
import type { Weights } from '../../core/predictor/shipped.ts';
import { mean } from '../../core/predictor/statistics.ts';
import {
  accuracyOfForecasts,
  accuracyOfMedians,
  adaptInOrder,
  crossValidate,
  fitCalls,
  typicalAccuracy,
} from './calls.ts';
import { measureCostRatios } from './cost-ratios.ts';
import { readRuns, realPrompts, repositoryOf } from './data.ts';
import { familyShifts } from './families.ts';
import {
  crossValidatePassRates,
  fitPassRates,
  gradedRuns,
  type PassAccuracy,
  SMALL_TASK_SOURCES,
} from './pass-rate.ts';
import { accuracyOfCosts, costCorrection, costTrials, typicalTokens } from './tokens.ts';

const DECIMALS = 3;

async function train(runsFolder: string, transcriptsFolder: string): Promise<Weights> {
  const runs = readRuns(runsFolder);
  const costRatios = await measureCostRatios(transcriptsFolder);
  console.log('Cost with Plateau over cost without, by starting context and calls:', costRatios);

  const prompts = realPrompts(runs);
  const tokens = typicalTokens(prompts);
  const withContext = crossValidate(prompts, 'context');
  const costs = costTrials(withContext, tokens);
  const accuracy = typicalAccuracy(withContext);
  console.log('Real prompts, each repository held out in turn:');
  printAccuracy("calls, each model's median", accuracyOfMedians(prompts));
  const forecasts = {
    'from the text': crossValidate(prompts, 'text'),
    'with context': withContext,
    'adapting in order': adaptInOrder(withContext),
  };
  for (const [name, heldOut] of Object.entries(forecasts)) {
    printAccuracy(`calls, ${name}`, accuracyOfForecasts(heldOut));
    printAccuracy('  the typical repository', typicalAccuracy(heldOut));
  }
  printAccuracy('cost, with context', accuracyOfCosts(costs));

  const graded = gradedRuns(runs);
  printPassAccuracy('repositories', crossValidatePassRates(graded, repositoryOf));
  printPassAccuracy(
    'issues',
    crossValidatePassRates(graded, ({ issue }) => issue),
  );

  const small = runs.filter(
    ({ source, model_class }) => SMALL_TASK_SOURCES.includes(source) && model_class === 'haiku',
  );
  return {
    credit: 'Trained on public agent runs and transcripts. docs/benchmarks.md names their sources and licences.',
    families: familyShifts(runs, withContext),
    pass: fitPassRates(graded),
    smallTaskPassRate: mean(small.map(({ passed }) => Number(passed))),
    tokens,
    costCorrection: costCorrection(costs),
    costRatios,
    accuracy,
    calls: { text: fitCalls(prompts, 'text'), context: fitCalls(prompts, 'context') },
  };
}

function printAccuracy(name: string, { prompts, r2, withinTwofold, inRange }: Accuracy): void {
  const shares = `${(withinTwofold * 100).toFixed(1)}% within 2x, ${(inRange * 100).toFixed(1)}% in range`;
  console.log(`  ${name.padEnd(28)} R² of log ${r2?.toFixed(DECIMALS)}, ${shares} (${prompts} prompts)`);
}

function printPassAccuracy(heldOut: string, { runs, auc, brier, groups }: PassAccuracy): void {
  const pairs = groups.map(({ expected, passed }) => `${formatPercent(expected)}: ${formatPercent(passed)}`);
  console.log(
    `Pass rates, ${heldOut} held out: AUC ${auc.toFixed(DECIMALS)}, Brier ${brier.toFixed(DECIMALS)} (${runs} runs)`,
  );
  console.log(`  forecast and passed, by fifths: ${pairs.join(', ')}`);
}

function shorten(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Number(value.toFixed(DECIMALS)) : value;
}

try {
  const [runsFolder, transcriptsFolder] = process.argv.slice(2);
  if (!runsFolder || !transcriptsFolder)
    throw new UserError('Usage: npm run train -- TASK_RUNS_FOLDER TRANSCRIPTS_FOLDER');
  const weights = await train(runsFolder, transcriptsFolder);
  writeFileSync(
    join(import.meta.dirname, '../../core/predictor/weights.json'),
    `${JSON.stringify(weights, shorten)}\n`,
  );
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = error.exitCode;
}
