export class NegativeCycleError extends Error {}

function walkBack(previous, start) {
  const nodes = [];
  let node = start;
  for (; node !== undefined && !nodes.includes(node); node = previous.get(node)) nodes.unshift(node);
  return node === undefined ? nodes : nodes.slice(0, nodes.indexOf(node) + 1);
}

export function shortestPath(graph, source, target) {
  const costs = new Map([[source, 0]]);
  const previous = new Map();
  const nodes = graph.nodes();
  let improved;
  for (let round = 0; round <= nodes.length; round++) {
    improved = undefined;
    for (const node of nodes.filter((known) => costs.has(known))) {
      for (const [next, weight] of graph.edgesFrom(node)) {
        if (costs.get(node) + weight >= (costs.get(next) ?? Infinity)) continue;
        costs.set(next, costs.get(node) + weight);
        previous.set(next, node);
        improved = next;
      }
    }
    if (improved === undefined)
      return costs.has(target) ? { cost: costs.get(target), path: walkBack(previous, target) } : null;
  }
  throw Object.assign(new NegativeCycleError('Negative cycle'), { cycle: walkBack(previous, improved) });
}
