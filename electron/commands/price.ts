import { CLIENT_IDS } from '../../shared/clients.ts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type PriceList, pricesApi } from '../../shared/api/settings.ts';
import { formatCount } from '../../shared/format.ts';
import type { Price } from '../../shared/usage.ts';
import { withSteering } from './support/steering.ts';
import { readOnce } from '../store/reader.ts';
import { baseModelId } from '../core/cost/prices.ts';
import { misuse, UserError } from '../base/user-error.ts';
import { listPrices } from '../store/prices.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { type Column, formatTable, plainText } from './support/table.ts';

type Options = Partial<Price> & { dataDir: string; json?: boolean; remove?: boolean };
type Entry = PriceList['models'][number];

const RATES: [keyof Price, string][] = [
  ['input', 'INPUT'],
  ['output', 'OUTPUT'],
  ['cacheRead', 'CACHE READ'],
  ['cacheWrite5m', 'WRITE 5M'],
  ['cacheWrite1h', 'WRITE 1H'],
];

export function register(program: Command): void {
  program
    .command('price')
    .description("list prices, or set a model's own and reprice its stored calls")
    .argument('[model]', 'a model id, as the API takes it')
    .option('--input <usd>', 'dollars per million input tokens', dollars)
    .option('--output <usd>', 'dollars per million output tokens', dollars)
    .option('--cache-read <usd>', 'per million read from the cache (default: 0.1 times input)', dollars)
    .option('--cache-write-5m <usd>', 'per million cached for 5 minutes (default: 1.25 times input)', dollars)
    .option('--cache-write-1h <usd>', 'per million cached for an hour (default: 2 times input)', dollars)
    .addOption(new Option('--remove', 'remove your own price').conflicts(RATES.map(([rate]) => rate)))
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(showOrSetPrice);
}

function dollars(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError('Give a number of dollars, such as 3 or 0.25.');
  return Number(text);
}

async function showOrSetPrice(typedModel: string | undefined, options: Options): Promise<void> {
  const model = typedModel?.trim();
  const price = options.remove ? null : priceFrom(options);
  const list = await (price === undefined
    ? readOnce(options.dataDir, (db) => listPrices(db, model === undefined ? undefined : CLIENT_IDS))
    : setPrice(options.dataDir, model, price));
  const models = model === undefined ? list.models : entryFor(model, list);
  if (models.length === 0 && price === undefined) {
    throw new UserError(`${plainText(model ?? '')} has no price. Give it one with --input and --output.`);
  }
  if (options.json) printJson({ ...list, models });
  else if (models.length === 0) console.log(`${plainText(model ?? '')} has no price now.`);
  else console.log(`${tableOf(models)}\n\nDollars per million tokens. Listed prices are those of ${list.asOf}.`);
}

function setPrice(dataDir: string, model: string | undefined, price: Price | null): Promise<PriceList> {
  if (!model) throw misuse('Name the model that the price is for.');
  return withSteering(dataDir, (api) => api.call(pricesApi.set, { model, price }));
}

function priceFrom(options: Partial<Price>): Price | undefined {
  if (RATES.every(([rate]) => options[rate] === undefined)) return undefined;
  const { input, output } = options;
  if (input === undefined || output === undefined) {
    throw misuse('A price needs both --input and --output.');
  }
  const { cacheRead = input / 10, cacheWrite5m = input * 1.25, cacheWrite1h = input * 2 } = options;
  return { input, output, cacheRead, cacheWrite5m, cacheWrite1h };
}

function entryFor(model: string, { models }: PriceList): Entry[] {
  return [model, baseModelId(model)].flatMap((id) => models.filter((entry) => entry.model === id)).slice(0, 1);
}

function tableOf(models: Entry[]): string {
  const rates = RATES.map(
    ([rate, title]): Column<Entry> => ({
      title,
      align: 'right',
      cell: ({ price }) => (price ? String(Number(price[rate].toPrecision(10))) : ''),
    }),
  );
  return formatTable(models, [
    { title: 'MODEL', cell: ({ model }) => model },
    { title: 'SOURCE', cell: ({ source }) => source },
    ...rates,
    { title: 'CALLS', cell: ({ calls }) => (calls > 0 ? formatCount(calls) : ''), align: 'right' },
  ]);
}
