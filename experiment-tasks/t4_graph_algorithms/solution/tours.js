import { topologicalSort } from './directed.js';
import { Graph, requireKind } from './graph.js';

export function transitiveReduction(graph) {
  const order = topologicalSort(graph);
  const places = new Map(order.map((node, index) => [node, index]));
  const reduced = new Graph({ directed: true });
  for (const node of order) {
    reduced.addNode(node);
    const targets = graph.neighbours(node).sort((a, b) => places.get(a) - places.get(b));
    const farthest = places.get(targets.at(-1));
    const covered = new Set();
    for (const target of targets) {
      if (covered.has(target)) continue;
      reduced.addEdge(node, target, graph.weight(node, target));
      const stack = [target];
      while (stack.length > 0) {
        for (const next of graph.neighbours(stack.pop())) {
          if (covered.has(next) || places.get(next) > farthest) continue;
          covered.add(next);
          stack.push(next);
        }
      }
    }
  }
  return reduced;
}

export function eulerianPath(graph) {
  requireKind(graph, true);
  const edges = graph.edges();
  if (edges.length === 0) return [];
  const reversed = graph.reversed();
  const surplus = (node) => graph.neighbours(node).length - reversed.neighbours(node).length;
  const starts = graph.nodes().filter((node) => surplus(node) > 0);
  if (starts.length > 1 || starts.some((node) => surplus(node) > 1)) return null;

  const unused = new Map(graph.nodes().map((node) => [node, graph.neighbours(node).reverse()]));
  const stack = [starts[0] ?? edges[0].from];
  const path = [];
  while (stack.length > 0) {
    const next = unused.get(stack.at(-1)).pop();
    if (next === undefined) path.push(stack.pop());
    else stack.push(next);
  }
  return path.length === edges.length + 1 ? path.reverse() : null;
}
