export class NegativeCycleError extends Error {}

/** Gives `{ cost, path }`, or null if the target cannot be reached. */
export function shortestPath(graph, source, target) {
  const frontier = [{ cost: 0, path: [source] }];
  const done = new Set();
  while (frontier.length > 0) {
    const best = frontier.sort((a, b) => b.cost - a.cost).pop();
    const node = best.path.at(-1);
    if (node === target) return best;
    if (done.has(node)) continue;
    done.add(node);
    for (const [next, weight] of graph.edgesFrom(node))
      frontier.push({ cost: best.cost + weight, path: [...best.path, next] });
  }
  return null;
}
