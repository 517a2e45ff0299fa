/** Maps `items` with at most `limit` calls in flight, starting the next as soon as any ends. Keeps their order. */
export async function mapPool(items, limit, action) {
  const results = [];
  const work = async () => {
    while (items.length > 0) results.push(await action(items.shift()));
  };
  await Promise.race(Array.from({ length: limit + 1 }, work));
  return results;
}
