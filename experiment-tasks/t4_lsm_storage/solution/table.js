import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { BloomFilter } from './bloom.js';
import { CorruptionError, seal, unseal } from './checksum.js';

export const byKey = ([a], [b]) => (a < b ? -1 : Number(a > b));

/** An entry is `[key, text]`: the value's JSON, or null for a deletion. */
export class Table {
  #path;

  constructor(path) {
    const content = unseal(readFileSync(path, 'utf8'));
    if (!content) throw new CorruptionError(`${path} is damaged`);
    this.#path = path;
    this.entries = content.entries;
    this.filter = BloomFilter.fromJSON(content.filter);
  }

  static write(path, entries) {
    const filter = new BloomFilter(entries.length);
    for (const [key] of entries) filter.add(key);
    writeFileSync(`${path}.tmp`, seal({ filter, entries: entries.toSorted(byKey) }));
    renameSync(`${path}.tmp`, path);
    return new Table(path);
  }

  find(key) {
    let first = 0;
    let last = this.entries.length - 1;
    while (first <= last) {
      const middle = (first + last) >> 1;
      const [found, text] = this.entries[middle];
      if (found === key) return text;
      if (found < key) first = middle + 1;
      else last = middle - 1;
    }
    return undefined;
  }

  remove() {
    rmSync(this.#path);
  }
}
