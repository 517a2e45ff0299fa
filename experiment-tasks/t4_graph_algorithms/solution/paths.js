/** Maps each node that can be reached, in breadth-first order, to the node that it was reached from. */
export function reach(start, neighboursOf) {
  const parents = new Map([[start, undefined]]);
  for (const node of parents.keys())
    for (const next of neighboursOf(node)) if (!parents.has(next)) parents.set(next, node);
  return parents;
}

export function pathTo(node, parents) {
  const path = [];
  for (let at = node; at !== undefined; at = parents.get(at)) path.push(at);
  return path.reverse();
}

/** A depth-first walk with its own stack. Gives the nodes in the order entered and left. */
export function walk(graph, start, parents = new Map()) {
  const entered = [];
  const left = [];
  const stack = [];
  const enter = (node, parent) => {
    parents.set(node, parent);
    entered.push(node);
    stack.push({ node, rest: graph.neighbours(node).reverse() });
  };
  if (!parents.has(start)) enter(start, undefined);
  while (stack.length > 0) {
    const { node, rest } = stack.at(-1);
    const next = rest.pop();
    if (next === undefined) left.push(stack.pop().node);
    else if (!parents.has(next)) enter(next, node);
  }
  return { entered, left };
}

export function bfs(graph, start) {
  return [...reach(start, (node) => graph.neighbours(node)).keys()];
}

export function dfs(graph, start) {
  return walk(graph, start).entered;
}

export function shortestPath(graph, from, to) {
  graph.neighbours(to);
  if (graph.edges().some(({ weight }) => weight < 0)) throw new RangeError('A weight is negative');
  const frontier = new Map([[from, 0]]);
  const parents = new Map();
  const done = new Set();
  while (frontier.size > 0) {
    const [node, cost] = [...frontier].reduce((best, entry) => (entry[1] < best[1] ? entry : best));
    if (node === to) return { cost, path: pathTo(to, parents) };
    frontier.delete(node);
    done.add(node);
    for (const next of graph.neighbours(node)) {
      const total = cost + graph.weight(node, next);
      if (done.has(next) || total >= (frontier.get(next) ?? Infinity)) continue;
      frontier.set(next, total);
      parents.set(next, node);
    }
  }
  return null;
}

export function allDistances(graph) {
  const nodes = graph.nodes();
  const direct = (from, to) => Math.min(graph.weight(from, to) ?? Infinity, from === to ? 0 : Infinity);
  const table = Object.fromEntries(
    nodes.map((from) => [from, Object.fromEntries(nodes.map((to) => [to, direct(from, to)]))]),
  );
  for (const via of nodes) {
    for (const from of nodes) {
      for (const to of nodes) table[from][to] = Math.min(table[from][to], table[from][via] + table[via][to]);
    }
  }
  if (nodes.some((node) => table[node][node] < 0)) throw new RangeError('There is a negative cycle');
  return table;
}
