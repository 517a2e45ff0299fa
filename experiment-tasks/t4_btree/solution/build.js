import { Node } from './node.js';

/** Packs one level into evenly filled nodes, and then the entries between those into the level above. */
export function build(owner, degree, entries, children = []) {
  const nodeCount = Math.ceil((entries.length + 1) / (2 * degree));
  if (nodeCount === 1) return new Node(owner, entries, children);
  const nodes = [];
  const separators = [];
  const boundary = (index) => Math.floor((index * (entries.length + 1)) / nodeCount);
  for (let index = 0; index < nodeCount; index++) {
    const [start, end] = [boundary(index), boundary(index + 1)];
    nodes.push(new Node(owner, entries.slice(start, end - 1), children.slice(start, end)));
    if (end <= entries.length) separators.push(entries[end - 1]);
  }
  return build(owner, degree, separators, nodes);
}
