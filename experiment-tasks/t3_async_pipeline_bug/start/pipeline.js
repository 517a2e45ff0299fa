import { mapPool } from './pool.js';
import { retry } from './retry.js';

/**
 * Passes each item through the stages in turn, retrying a failed stage alone. A stage that gives `undefined` drops
 * the item. Resolves to `{ values, failures }`, both in input order; a failure is `{ item, error }` with the item as
 * it came in. `items` is not changed.
 */
export async function runPipeline(items, stages, { limit = 2, attempts = 1 } = {}) {
  const failures = [];
  const values = await mapPool(items, limit, async (item) => {
    try {
      for (const stage of stages) {
        item = await retry(() => stage(item), attempts);
        if (!item) break;
      }
      return item;
    } catch (error) {
      failures.push({ item, error });
    }
  });
  return { values: values.filter(Boolean), failures };
}
