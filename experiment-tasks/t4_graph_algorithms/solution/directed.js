import { byName, Graph, requireKind, sortedLists } from './graph.js';
import { pathTo, reach, walk } from './paths.js';

export class CycleError extends Error {
  constructor(cycle) {
    super('The graph has a cycle');
    this.cycle = cycle;
  }
}

function findCycle(reversed, blocked) {
  const places = new Map();
  let [node] = blocked.keys();
  while (!places.has(node)) {
    places.set(node, places.size);
    node = reversed.neighbours(node).find((before) => blocked.has(before));
  }
  return [...places.keys()].slice(places.get(node)).reverse();
}

export function topologicalSort(graph) {
  requireKind(graph, true);
  const reversed = graph.reversed();
  const blocked = new Map(graph.nodes().map((node) => [node, reversed.neighbours(node).length]));
  const ready = graph.nodes().filter((node) => blocked.get(node) === 0);
  const order = [];
  while (ready.length > 0) {
    const node = ready.sort(byName).shift();
    order.push(node);
    blocked.delete(node);
    for (const next of graph.neighbours(node)) {
      blocked.set(next, blocked.get(next) - 1);
      if (blocked.get(next) === 0) ready.push(next);
    }
  }
  if (blocked.size > 0) throw new CycleError(findCycle(reversed, blocked));
  return order;
}

export function criticalPath(graph) {
  const costs = new Map();
  const parents = new Map();
  let best = { cost: 0, node: graph.nodes()[0] };
  for (const node of topologicalSort(graph)) {
    const cost = costs.get(node) ?? 0;
    if (cost > best.cost) best = { cost, node };
    for (const next of graph.neighbours(node)) {
      const total = cost + graph.weight(node, next);
      if (total <= (costs.get(next) ?? 0)) continue;
      costs.set(next, total);
      parents.set(next, node);
    }
  }
  return { cost: best.cost, path: pathTo(best.node, parents) };
}

export function stronglyConnected(graph) {
  requireKind(graph, true);
  const [forward, backward] = [new Map(), new Map()];
  const finished = graph.nodes().flatMap((node) => walk(graph, node, forward).left);
  const reversed = graph.reversed();
  const groups = finished.reverse().map((node) => walk(reversed, node, backward).entered);
  return sortedLists(groups.filter((group) => group.length > 0));
}

export function maxFlow(graph, source, sink) {
  requireKind(graph, true);
  graph.neighbours(source);
  graph.neighbours(sink);
  if (source === sink) throw new RangeError('The source is the sink');
  const residual = new Graph({ directed: true }).addNode(source);
  for (const { from, to, weight } of graph.edges())
    residual.addEdge(from, to, weight).addEdge(to, from, graph.weight(to, from) ?? 0);
  const open = (node) => residual.neighbours(node).filter((next) => residual.weight(node, next) > 0);
  for (let value = 0; ; ) {
    const parents = reach(source, open);
    if (!parents.has(sink)) return { value, cut: [...parents.keys()].sort(byName) };
    const steps = pathTo(sink, parents)
      .slice(1)
      .map((node) => [parents.get(node), node]);
    const amount = steps.reduce((least, step) => Math.min(least, residual.weight(...step)), Infinity);
    for (const [from, to] of steps) {
      residual.addEdge(from, to, residual.weight(from, to) - amount);
      residual.addEdge(to, from, residual.weight(to, from) + amount);
    }
    value += amount;
  }
}
