// A forecast in a terminal, for `predict` and `run --pick`.
import { LISTED } from '../../models/catalog.ts';
import { createInterface } from 'node:readline/promises';
import type { ModelForecast, Prediction, Range } from '../../../shared/api/prediction.ts';
import { formatCount, formatModel, formatUsd } from '../../../shared/format.ts';
import { forecastColumn, titleOf } from '../../../shared/report/amount-column.ts';
import { readOnce } from '../../store/reader.ts';
import { Adaptation } from '../../core/predictor/adaptation.ts';
import { readAdaptation } from '../../accounting/forecasts/learning.ts';
import { CLIENT_NAMES, type ClientId } from '../../../shared/clients.ts';
import { misuse } from '../../base/user-error.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { predict, type UserKnowledge } from '../../core/predictor/predict.ts';
import { StorageError } from '../../store/problems.ts';
import { readPayingPlan } from '../../accounting/payment.ts';
import { readCatalog } from '../../store/prices.ts';
import { type Column, formatTable } from './table.ts';

export async function readKnowledge(dataDir: string): Promise<UserKnowledge> {
  try {
    return await readOnce(dataDir, (db) => ({
      adaptation: readAdaptation(db),
      prices: readCatalog(db),
      plan: readPayingPlan(db, process.env),
    }));
  } catch (error) {
    if (!(error instanceof StorageError)) throw error;
    console.error(`plateau: ${error.message} The forecast does without your own past prompts.`);
    return { adaptation: new Adaptation(), prices: LISTED };
  }
}

/** The client's arguments with the recommended model. The forecast goes to standard error, clear of the client's output. */
export function pickForRun(client: ClientId, args: readonly string[], dataDir: string): Promise<string[]> {
  const { pickModel } = CLIENTS[client].connector;
  if (!pickModel) throw misuse(`--pick has no forecast for the models of ${CLIENT_NAMES[client].name}. Leave it out.`);
  return pickModel(args, {
    askForTask,
    async forecast(text) {
      const prediction = predict({ text, project: process.cwd(), position: 1 }, await readKnowledge(dataDir));
      console.error(`${describeChoice(prediction)}\n`);
      return prediction;
    },
  });
}

export function describeChoice(prediction: Prediction): string {
  const { models, recommendation, currency, caveat } = prediction;
  const plan = forecastColumn(prediction);
  const range = (
    title: string,
    of: (row: ModelForecast) => Range,
    format: (value: number) => string,
  ): Column<ModelForecast> => ({
    title,
    cell: (row) => `${format(of(row).p50)} (${format(of(row).p10)} to ${format(of(row).p90)})`,
  });
  const table = formatTable(models, [
    { title: 'MODEL', cell: ({ model }) => formatModel(model) + (model === recommendation.model ? ' *' : '') },
    range('CALLS', ({ calls }) => calls, formatCount),
    ...(currency === 'plan'
      ? [range(titleOf(plan), ({ planUse, costUsd }) => planUse ?? costUsd, plan.format)]
      : [
          range('WITHOUT PLATEAU', ({ baselineUsd }) => baselineUsd, formatUsd),
          range('WITH PLATEAU', ({ costUsd }) => costUsd, formatUsd),
        ]),
  ]);
  const { model, effort, strategy, reason } = recommendation;
  const choice = `* Recommended: ${model}, with the strategy ${strategy}, at ${effort} effort.`;
  return `${table}\n\n${choice}\n${reason}\n${caveat}`;
}

async function askForTask(): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  return terminal
    .question('Task: ')
    .catch(() => undefined)
    .finally(() => terminal.close());
}
