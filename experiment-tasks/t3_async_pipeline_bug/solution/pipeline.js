import { mapPool } from './pool.js';
import { retry } from './retry.js';

export async function runPipeline(items, stages, { limit = 2, attempts = 1 } = {}) {
  const outcomes = await mapPool(items, limit, async (item) => {
    let value = item;
    try {
      for (const stage of stages) {
        value = await retry(() => stage(value), attempts);
        if (value === undefined) break;
      }
      return { value };
    } catch (error) {
      return { failure: { item, error } };
    }
  });
  return {
    values: outcomes.map(({ value }) => value).filter((value) => value !== undefined),
    failures: outcomes.flatMap(({ failure }) => failure ?? []),
  };
}
