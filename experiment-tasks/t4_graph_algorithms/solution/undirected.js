import { byName, requireKind, sortedLists } from './graph.js';
import { reach, walk } from './paths.js';

function forest(graph) {
  requireKind(graph, false);
  const parents = new Map();
  const trees = graph
    .nodes()
    .map((node) => walk(graph, node, parents))
    .filter(({ entered }) => entered.length > 0);
  return { parents, trees };
}

export function components(graph) {
  return sortedLists(forest(graph).trees.map(({ entered }) => entered));
}

export function spanningForest(graph) {
  requireKind(graph, false);
  const leaders = new Map(graph.nodes().map((node) => [node, node]));
  const leaderOf = (start) => {
    let node = start;
    while (leaders.get(node) !== node) {
      leaders.set(node, leaders.get(leaders.get(node)));
      node = leaders.get(node);
    }
    return node;
  };
  const edges = [];
  let total = 0;
  for (const { from, to, weight } of graph.edges().sort((a, b) => a.weight - b.weight)) {
    if (leaderOf(from) === leaderOf(to)) continue;
    leaders.set(leaderOf(from), leaderOf(to));
    edges.push([from, to]);
    total += weight;
  }
  return { weight: total, edges: sortedLists(edges) };
}

/** For each tree edge, how far above the parent the child's subtree can climb by another edge. */
function climbs(graph) {
  const { parents, trees } = forest(graph);
  const order = new Map([...parents.keys()].map((node, index) => [node, index]));
  const lowest = new Map(order);
  const found = [];
  for (const node of trees.flatMap(({ left }) => left)) {
    const parent = parents.get(node);
    for (const next of graph.neighbours(node)) {
      if (next !== parent)
        lowest.set(node, Math.min(lowest.get(node), (parents.get(next) === node ? lowest : order).get(next)));
    }
    if (parent !== undefined)
      found.push({
        parent,
        node,
        climb: order.get(parent) - lowest.get(node),
        fromRoot: parents.get(parent) === undefined,
      });
  }
  return found;
}

export function bridges(graph) {
  return sortedLists(
    climbs(graph)
      .filter(({ climb }) => climb < 0)
      .map(({ parent, node }) => [parent, node]),
  );
}

export function articulationPoints(graph) {
  const cutOff = Map.groupBy(
    climbs(graph).filter(({ climb }) => climb <= 0),
    ({ parent }) => parent,
  );
  return [...cutOff]
    .filter(([, edges]) => edges.length > (edges[0].fromRoot ? 1 : 0))
    .map(([node]) => node)
    .sort(byName);
}

export function bipartition(graph) {
  const sides = new Map();
  for (const [node, parent] of forest(graph).parents) sides.set(node, parent === undefined ? 0 : 1 - sides.get(parent));
  if (graph.edges().some(({ from, to }) => sides.get(from) === sides.get(to))) return null;
  return [0, 1].map((side) => graph.nodes().filter((node) => sides.get(node) === side));
}

export function maximumMatching(graph) {
  const sides = bipartition(graph);
  if (!sides) throw new RangeError('The graph is not bipartite');
  const first = new Set(sides[0]);
  const partners = new Map();
  const alternate = (node) => {
    if (first.has(node)) return graph.neighbours(node);
    return partners.has(node) ? [partners.get(node)] : [];
  };
  for (const start of first) {
    const parents = reach(start, alternate);
    let node = [...parents.keys()].find((end) => !first.has(end) && !partners.has(end));
    for (; node !== undefined; node = parents.get(parents.get(node))) partners.set(node, parents.get(node));
  }
  return sortedLists([...partners]);
}
