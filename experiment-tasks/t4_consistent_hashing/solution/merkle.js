import { createHash } from 'node:crypto';
import { alphabetical, mixedHash } from './hash.js';

const EMPTY = '';
const digestOf = (value) => createHash('sha1').update(JSON.stringify(value)).digest('hex');
const bucketDigest = (entries) => (entries.length === 0 ? EMPTY : digestOf({ entries }));
const parentDigest = (left, right) => (left === EMPTY && right === EMPTY ? EMPTY : digestOf([left, right]));

/** Nodes are numbered as in a heap: the root is 1, and the children of n are 2n and 2n + 1. */
export class MerkleTree {
  #depth;
  #hash;
  #buckets = new Map();
  #digests = new Map();

  constructor({ depth = 8, hash = mixedHash } = {}) {
    if (!Number.isInteger(depth) || depth < 1 || depth > 20) throw new RangeError('The depth must be 1 to 20');
    this.#depth = depth;
    this.#hash = hash;
  }

  static verify(root, key, version, { leaf, entries, siblings }) {
    if (!entries.some((entry) => entry[0] === key && entry[1] === version)) return false;
    let digest = bucketDigest(entries);
    for (const [level, sibling] of siblings.entries())
      digest = (leaf >> level) % 2 === 0 ? parentDigest(digest, sibling) : parentDigest(sibling, digest);
    return digest === root;
  }

  get size() {
    return [...this.#buckets.values()].reduce((count, bucket) => count + bucket.size, 0);
  }

  #leafOf(key) {
    return 2 ** this.#depth + (this.#hash(key) >>> (32 - this.#depth));
  }

  #digestAt(node) {
    return this.#digests.get(node) ?? EMPTY;
  }

  #bucketAt(leaf) {
    return this.#buckets.get(leaf) ?? new Map();
  }

  #entriesAt(leaf) {
    return [...this.#bucketAt(leaf)].sort(([a], [b]) => alphabetical(a, b));
  }

  #change(key, change) {
    const leaf = this.#leafOf(key);
    this.#buckets.set(leaf, this.#bucketAt(leaf));
    change(this.#bucketAt(leaf));
    this.#digests.set(leaf, bucketDigest(this.#entriesAt(leaf)));
    for (let node = leaf >> 1; node > 0; node >>= 1)
      this.#digests.set(node, parentDigest(this.#digestAt(2 * node), this.#digestAt(2 * node + 1)));
  }

  set(key, version) {
    this.#change(key, (bucket) => bucket.set(key, version));
  }

  delete(key) {
    this.#change(key, (bucket) => bucket.delete(key));
  }

  root() {
    return this.#digestAt(1);
  }

  diff(other) {
    if (other.#depth !== this.#depth) throw new RangeError('The trees differ in depth');
    const keys = [];
    const nodes = [1];
    for (const node of nodes) {
      if (this.#digestAt(node) === other.#digestAt(node)) continue;
      if (node < 2 ** this.#depth) {
        nodes.push(2 * node, 2 * node + 1);
        continue;
      }
      const [ours, theirs] = [this.#bucketAt(node), other.#bucketAt(node)];
      for (const key of new Set([...ours.keys(), ...theirs.keys()]))
        if (ours.get(key) !== theirs.get(key)) keys.push(key);
    }
    return { keys: keys.sort(alphabetical), compared: nodes.length };
  }

  prove(key) {
    const leaf = this.#leafOf(key);
    if (!this.#bucketAt(leaf).has(key)) return undefined;
    const siblings = Array.from({ length: this.#depth }, (_, level) => this.#digestAt((leaf >> level) ^ 1));
    return { leaf, entries: this.#entriesAt(leaf), siblings };
  }
}
