const newNode = () => ({ children: new Map(), entry: undefined });
const byRank = (a, b) => (a.distance ?? 0) - (b.distance ?? 0) || b.weight - a.weight || (a.word < b.word ? -1 : 1);
const ranked = (entries) => entries.sort(byRank).map(({ word }) => word);
const nodesUnder = (node) => (node ? [node, ...[...node.children.values()].flatMap(nodesUnder)] : []);
const entriesOf = (nodes) => nodes.flatMap((node) => node.entry ?? []);

function prune(node, [character, ...rest]) {
  if (character === undefined) node.entry = undefined;
  else if (prune(node.children.get(character), rest)) node.children.delete(character);
  return !node.entry && node.children.size === 0;
}

export class Autocomplete {
  #root = newNode();

  #find(prefix) {
    return Array.from(prefix).reduce((node, character) => node?.children.get(character), this.#root);
  }

  get size() {
    return entriesOf(nodesUnder(this.#root)).length;
  }

  nodeCount() {
    return nodesUnder(this.#root).length;
  }

  weight(word) {
    return this.#find(word)?.entry?.weight ?? 0;
  }

  add(word, weight = 1) {
    let node = this.#root;
    for (const character of word) {
      if (!node.children.has(character)) node.children.set(character, newNode());
      node = node.children.get(character);
    }
    node.entry = { word, weight: weight + this.weight(word) };
  }

  remove(word) {
    if (!this.#find(word)?.entry) return false;
    prune(this.#root, word);
    return true;
  }

  complete(prefix, limit = 10) {
    return ranked(entriesOf(nodesUnder(this.#find(prefix)))).slice(0, limit);
  }

  match(pattern) {
    let nodes = [this.#root];
    for (const character of pattern)
      nodes = nodes.flatMap(({ children }) =>
        character === '?' ? [...children.values()] : (children.get(character) ?? []),
      );
    return ranked(entriesOf(nodes));
  }

  fuzzy(word, maxEdits) {
    const wanted = Array.from(word);
    const found = [];
    const visit = (node, row) => {
      if (node.entry && row.at(-1) <= maxEdits) found.push({ ...node.entry, distance: row.at(-1) });
      if (Math.min(...row) > maxEdits) return;
      for (const [character, child] of node.children) {
        const next = [row[0] + 1];
        wanted.forEach((other, at) =>
          next.push(Math.min(next[at] + 1, row[at + 1] + 1, row[at] + (other === character ? 0 : 1))),
        );
        visit(child, next);
      }
    };
    visit(
      this.#root,
      Array.from({ length: wanted.length + 1 }, (_, at) => at),
    );
    return ranked(found);
  }
}
