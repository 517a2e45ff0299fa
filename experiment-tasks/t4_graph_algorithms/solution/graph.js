export const byName = (a, b) => (a < b ? -1 : Number(a > b));

export function sortedLists(lists) {
  return lists.map((list) => list.toSorted(byName)).sort((a, b) => byName(a[0], b[0]) || byName(a[1], b[1]));
}

export function requireKind(graph, directed) {
  if (graph.directed !== directed) throw new TypeError(`The graph must be ${directed ? 'directed' : 'undirected'}`);
}

export class Graph {
  #out = new Map();

  constructor({ directed = false } = {}) {
    this.directed = directed;
  }

  #edgesFrom(node) {
    if (!this.#out.has(node)) throw new RangeError(`Unknown node ${node}`);
    return this.#out.get(node);
  }

  addNode(node) {
    if (!this.#out.has(node)) this.#out.set(node, new Map());
    return this;
  }

  addEdge(from, to, weight = 1) {
    this.addNode(from).addNode(to);
    this.#edgesFrom(from).set(to, weight);
    if (!this.directed) this.#edgesFrom(to).set(from, weight);
    return this;
  }

  removeNode(node) {
    this.#edgesFrom(node);
    this.#out.delete(node);
    for (const edges of this.#out.values()) edges.delete(node);
  }

  weight(from, to) {
    return this.#edgesFrom(from).get(to);
  }

  nodes() {
    return [...this.#out.keys()].sort(byName);
  }

  neighbours(node) {
    return [...this.#edgesFrom(node).keys()].sort(byName);
  }

  edges() {
    return this.nodes().flatMap((from) =>
      this.neighbours(from).map((to) => ({ from, to, weight: this.weight(from, to) })),
    );
  }

  reversed() {
    const graph = new Graph({ directed: true });
    for (const node of this.nodes()) graph.addNode(node);
    for (const { from, to, weight } of this.edges()) graph.addEdge(to, from, weight);
    return graph;
  }
}
