import { build } from './build.js';
import { Cursor } from './cursor.js';
import { changesBetween, problemsIn } from './inspect.js';
import { Node } from './node.js';

const natural = (a, b) => (a < b ? -1 : Number(a > b));

export class BTree {
  #degree;
  #compare;
  #owner = Symbol('owner');
  #root = new Node(this.#owner);
  #changes = 0;

  constructor({ degree = 2, compare = natural } = {}) {
    if (!Number.isInteger(degree) || degree < 2) throw new RangeError('The degree must be an integer of at least 2');
    this.#degree = degree;
    this.#compare = compare;
  }

  static fromSorted(entries, options) {
    const tree = new BTree(options);
    const copies = Array.from(entries, ([key, value]) => [key, value]);
    for (let index = 1; index < copies.length; index++) {
      if (tree.#compare(copies[index - 1][0], copies[index][0]) >= 0) throw new RangeError('The keys must ascend');
    }
    tree.#root = build(tree.#owner, tree.#degree, copies);
    return tree;
  }

  get size() {
    return this.#root.size;
  }

  get height() {
    let height = 0;
    for (let node = this.#root; node?.size > 0; node = node.children[0]) height++;
    return height;
  }

  #locate(key) {
    let rank = 0;
    for (let node = this.#root; node; ) {
      const { index, found } = node.search(key, this.#compare);
      const before = node.children.slice(0, found ? index + 1 : index);
      rank += before.reduce((total, child) => total + child.size, index);
      if (found) return { rank, entry: node.entries[index] };
      node = node.children[index];
    }
    return { rank, entry: undefined };
  }

  get(key) {
    return this.#locate(key).entry?.[1];
  }

  has(key) {
    return this.#locate(key).entry !== undefined;
  }

  rank(key) {
    return this.#locate(key).rank;
  }

  #entryAt(position) {
    const entry = position < 0 ? undefined : this.#root.entryAt(position);
    return entry && [...entry];
  }

  at(index) {
    return this.#entryAt(index < 0 ? index + this.size : index);
  }

  min() {
    return this.at(0);
  }

  max() {
    return this.at(-1);
  }

  #countUpTo(key) {
    const { rank, entry } = this.#locate(key);
    return entry ? rank + 1 : rank;
  }

  floor(key) {
    return this.#entryAt(this.#countUpTo(key) - 1);
  }

  ceiling(key) {
    return this.#entryAt(this.rank(key));
  }

  lower(key) {
    return this.#entryAt(this.rank(key) - 1);
  }

  higher(key) {
    return this.#entryAt(this.#countUpTo(key));
  }

  set(key, value) {
    const isNew = !this.has(key);
    this.#root = this.#root.ownedBy(this.#owner);
    if (isNew) this.#changes++;
    if (isNew && this.#isFull(this.#root)) this.#root = new Node(this.#owner, [], [this.#root]);
    this.#insert(this.#root, [key, value], isNew);
    return this;
  }

  #isFull(node) {
    return node.entries.length === 2 * this.#degree - 1;
  }

  #insert(node, entry, isNew) {
    const { index, found } = node.search(entry[0], this.#compare);
    if (found) node.entries[index] = [node.entries[index][0], entry[1]];
    else if (node.isLeaf) node.entries.splice(index, 0, entry);
    else if (isNew && this.#isFull(node.children[index])) {
      node.splitChild(index, this.#degree);
      this.#insert(node, entry, isNew);
    } else this.#insert(node.writableChild(index), entry, isNew);
    node.recount();
  }

  delete(key) {
    if (!this.has(key)) return false;
    this.#changes++;
    this.#root = this.#root.ownedBy(this.#owner);
    this.#remove(this.#root, key);
    if (this.#root.entries.length === 0 && !this.#root.isLeaf) this.#root = this.#root.children[0];
    return true;
  }

  #remove(node, key) {
    const { index, found } = node.search(key, this.#compare);
    if (node.isLeaf) {
      node.entries.splice(index, 1);
    } else {
      const child = node.writableChild(index);
      if (found) node.entries[index] = child.entryAt(child.size - 1);
      this.#remove(child, found ? node.entries[index][0] : key);
      node.refillChild(index, this.#degree);
    }
    node.recount();
  }

  #span(from, to) {
    const start = from === undefined ? 0 : this.rank(from);
    const end = to === undefined ? this.size : this.rank(to);
    return { start, length: Math.max(0, end - start) };
  }

  *range({ from, to, reverse = false } = {}) {
    const { start, length } = this.#span(from, to);
    const changes = this.#changes;
    for (let step = 0; step < length; step++) {
      yield this.#entryAt(start + (reverse ? length - 1 - step : step));
      if (changes !== this.#changes) throw new Error('The tree was modified');
    }
  }

  [Symbol.iterator]() {
    return this.range();
  }

  count(from, to) {
    return this.#span(from, to).length;
  }

  deleteRange(from, to) {
    const doomed = [...this.range({ from, to })];
    for (const [key] of doomed) this.delete(key);
    return doomed.length;
  }

  clone() {
    const copy = new BTree({ degree: this.#degree, compare: this.#compare });
    copy.#root = this.#root;
    this.#owner = Symbol('owner');
    return copy;
  }

  diff(other) {
    return changesBetween(this.#root, other.#root, this.#compare);
  }

  cursor(key) {
    return new Cursor(this, key);
  }

  static problems(dump, { degree = 2, compare = natural } = {}) {
    return problemsIn(dump, degree, compare);
  }

  dump() {
    return this.#root.dump();
  }
}
