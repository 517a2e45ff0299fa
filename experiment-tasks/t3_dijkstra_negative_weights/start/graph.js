/** A directed graph. */
export class Graph {
  #edges = new Map();

  addEdge(from, to, weight) {
    for (const node of [from, to]) if (!this.#edges.has(node)) this.#edges.set(node, new Map());
    this.#edges.get(from).set(to, weight);
    return this;
  }

  nodes() {
    return [...this.#edges.keys()];
  }

  edgesFrom(node) {
    return [...(this.#edges.get(node) ?? [])];
  }
}
