export class Cursor {
  #tree;
  #key;
  /** -1 before the first entry, 1 after the last, and 0 on a key. */
  #side = 0;

  constructor(tree, key) {
    this.#tree = tree;
    this.#standOn(tree.ceiling(key), 1);
  }

  #standOn(entry, sideIfNone) {
    this.#side = entry ? 0 : sideIfNone;
    this.#key = entry?.[0];
    return entry;
  }

  get entry() {
    return this.#side === 0 && this.#tree.has(this.#key) ? this.#tree.floor(this.#key) : undefined;
  }

  next() {
    if (this.#side > 0) return undefined;
    return this.#standOn(this.#side < 0 ? this.#tree.min() : this.#tree.higher(this.#key), 1);
  }

  previous() {
    if (this.#side < 0) return undefined;
    return this.#standOn(this.#side > 0 ? this.#tree.max() : this.#tree.lower(this.#key), -1);
  }

  remove() {
    if (this.#side !== 0) return;
    this.#tree.delete(this.#key);
    this.next();
  }
}
