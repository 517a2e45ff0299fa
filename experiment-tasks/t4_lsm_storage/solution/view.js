import { byKey } from './table.js';

export function requireKey(key) {
  if (typeof key !== 'string') throw new TypeError('A key must be a string');
  return key;
}

export function toEntry({ type, key, value }) {
  if (type === 'delete') return [requireKey(key), null];
  const text = JSON.stringify(value);
  if (type !== 'put' || text === undefined) throw new TypeError('Not a valid operation');
  return [requireKey(key), text];
}

export function inRange(key, { from = '', to, prefix = '' }) {
  return key >= from && (to === undefined || key < to) && key.startsWith(prefix);
}

/** Reads a memtable over tables, which are oldest first. */
export class View {
  #memtable;
  #tables;
  #onTableRead;

  constructor(memtable, tables, onTableRead) {
    this.#memtable = memtable;
    this.#tables = tables;
    this.#onTableRead = onTableRead;
  }

  with(entries) {
    return new View(new Map([...this.#memtable, ...entries]), this.#tables);
  }

  #find(key) {
    if (this.#memtable.has(key)) return this.#memtable.get(key);
    for (const table of this.#tables.toReversed()) {
      if (!table.filter.mightHave(key)) continue;
      this.#onTableRead?.();
      const text = table.find(key);
      if (text !== undefined) return text;
    }
    return null;
  }

  get(key) {
    const text = this.#find(requireKey(key));
    return text === null ? undefined : JSON.parse(text);
  }

  liveEntries() {
    const merged = new Map([...this.#tables.flatMap((table) => table.entries), ...this.#memtable]);
    return [...merged].filter(([, text]) => text !== null).sort(byKey);
  }

  scan({ reverse = false, limit, ...range } = {}) {
    const entries = this.liveEntries().filter(([key]) => inRange(key, range));
    if (reverse) entries.reverse();
    return entries.slice(0, limit).map(([key, text]) => [key, JSON.parse(text)]);
  }
}
