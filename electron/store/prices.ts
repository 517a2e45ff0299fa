import { CLIENT_IDS, type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { LISTED, MODELS_OF, PRICES_AS_OF } from '../models/catalog.ts';
import type { PriceList } from '../../shared/api/settings.ts';
import type { Price } from '../../shared/usage.ts';
import { baseModelId, type Catalog, listingOf, priceOf, secondTierOf } from '../core/cost/prices.ts';
import type { Db } from './store.ts';

const SOURCE_ORDER = ['unpriced', 'own', 'listed'];

/** The listed models, with the user's own prices. */
export function readCatalog(db: Db): Catalog {
  const rows = db.prepare<{ model: string; price: string }>('SELECT model, price FROM prices').all();
  return { ...LISTED, own: Object.fromEntries(rows.map(({ model, price }) => [model, JSON.parse(price) as Price])) };
}

/** The sessions that it concerns are marked in the same transaction, so repricing that is cut short can go on later. */
export function setOwnPrice(db: Db, model: string, price: Price | null): void {
  if (price) db.prepare('INSERT OR REPLACE INTO prices (model, price) VALUES (?, ?)').run(model, JSON.stringify(price));
  else if (db.prepare('DELETE FROM prices WHERE model = ?').run(model).changes === 0) return;
  const mark = db.prepare(
    'UPDATE sessions SET needs_repricing = 1 WHERE id IN (SELECT session_id FROM billed_models WHERE model = ?)',
  );
  for (const billed of billedModels(db).keys()) if (billed === model || baseModelId(billed) === model) mark.run(billed);
}

/** A new release can list a model whose calls were recorded as unpriced. */
export function markNewlyListed(db: Db): void {
  const stillUnpriced = JSON.stringify(unpricedModels(db));
  db.prepare(
    `UPDATE sessions SET needs_repricing = 1
     WHERE id IN (SELECT session_id FROM sums WHERE unpriced_calls > 0 AND model NOT IN (SELECT value FROM json_each(?)))`,
  ).run(stillUnpriced);
}

export function unpricedModels(db: Db): string[] {
  const catalog = readCatalog(db);
  return [...billedModels(db).keys()].filter((model) => !priceOf(model, catalog));
}

/** Someone who has only one of the clients is not shown the other's models. */
function clientsShown(db: Db, named: readonly ClientId[]): ClientId[] {
  const inUse = db.prepare<{ client: ClientId }>('SELECT DISTINCT client FROM accounts').all();
  const shown = CLIENT_IDS.filter((id) => named.includes(id) || inUse.some(({ client }) => client === id));
  return shown.length > 0 ? shown : [DEFAULT_CLIENT];
}

export function listPrices(db: Db, clients: readonly ClientId[] = []): PriceList {
  const catalog = readCatalog(db);
  const isOwn = (model: string): boolean => Object.hasOwn(catalog.own, model);
  const listed = clientsShown(db, clients).flatMap((client) => Object.keys(MODELS_OF[client]));
  const calls = new Map([...Object.keys(catalog.own), ...listed].map((model) => [model, 0]));
  for (const [billed, count] of billedModels(db)) {
    const model = isOwn(billed) || !priceOf(billed, catalog) ? billed : baseModelId(billed);
    calls.set(model, (calls.get(model) ?? 0) + count);
  }
  const models = [...calls].map(([model, count]): PriceList['models'][number] => {
    const price = priceOf(model, catalog) ?? null;
    const longPrompt = price ? secondTierOf(listingOf(model, catalog), price) : undefined;
    return { model, price, longPrompt, source: isOwn(model) ? 'own' : price ? 'listed' : 'unpriced', calls: count };
  });
  models.sort((a, b) => SOURCE_ORDER.indexOf(a.source) - SOURCE_ORDER.indexOf(b.source));
  return { asOf: PRICES_AS_OF, models };
}

function billedModels(db: Db): Map<string, number> {
  const rows = db
    .prepare<{ model: string; calls: number }>('SELECT model, sum(calls) AS calls FROM billed_models GROUP BY model')
    .all();
  return new Map(rows.map(({ model, calls }) => [model, calls]));
}
