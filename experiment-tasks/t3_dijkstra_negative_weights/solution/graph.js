export class Graph {
  #edges = [];

  addEdge(from, to, weight) {
    this.#edges.push({ from, to, weight });
    return this;
  }

  nodes() {
    return [...new Set(this.#edges.flatMap(({ from, to }) => [from, to]))];
  }

  edgesFrom(node) {
    return this.#edges.filter(({ from }) => from === node).map(({ to, weight }) => [to, weight]);
  }
}
