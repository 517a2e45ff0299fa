import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Log } from './log.js';
import { Table } from './table.js';
import { Transaction } from './transaction.js';
import { toEntry, View } from './view.js';
import { Watchers } from './watchers.js';

export class Store {
  #folder;
  #memtableLimit;
  #maxTables;
  #log;
  #memtable;
  #tables;
  #lastNumber;
  #tableReads = 0;
  #watchers = new Watchers();
  /** For each open transaction, the keys written since it began. */
  #writtenSince = new Set();

  constructor(folder, { memtableLimit = 100, maxTables = 4 } = {}) {
    this.#folder = folder;
    this.#memtableLimit = memtableLimit;
    this.#maxTables = maxTables;
    mkdirSync(folder, { recursive: true });
    const names = readdirSync(folder);
    for (const name of names) if (name.endsWith('.tmp')) rmSync(join(folder, name));
    const numbers = names
      .filter((name) => name.endsWith('.sst'))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
    this.#lastNumber = numbers.at(-1) ?? 0;
    this.#tables = numbers.map((number) => new Table(join(folder, `${number}.sst`)));
    this.#log = new Log(join(folder, 'wal.log'));
    this.#memtable = new Map(this.#log.recover().flat());
  }

  put(key, value) {
    this.batch([{ type: 'put', key, value }]);
  }

  delete(key) {
    this.batch([{ type: 'delete', key }]);
  }

  batch(operations) {
    this.#apply(operations.map(toEntry));
  }

  begin() {
    const written = new Set();
    this.#writtenSince.add(written);
    return new Transaction(this.snapshot(), {
      written,
      apply: (entries) => this.#apply(entries),
      end: () => this.#writtenSince.delete(written),
    });
  }

  watch(prefix, listener) {
    return this.#watchers.add(prefix, listener);
  }

  #apply(entries) {
    const keys = new Set(entries.map(([key]) => key));
    const notify = this.#watchers.prepare(keys, new View(this.#memtable, this.#tables));
    for (const written of this.#writtenSince) for (const key of keys) written.add(key);
    this.#log.append(entries);
    for (const [key, text] of entries) this.#memtable.set(key, text);
    if (this.#memtable.size >= this.#memtableLimit) this.flush();
    notify();
  }

  #view() {
    return new View(this.#memtable, this.#tables, () => this.#tableReads++);
  }

  get(key) {
    return this.#view().get(key);
  }

  scan(options) {
    return this.#view().scan(options);
  }

  snapshot() {
    return new View(new Map(this.#memtable), [...this.#tables]);
  }

  #addTable(entries) {
    if (entries.length > 0) this.#tables.push(Table.write(join(this.#folder, `${++this.#lastNumber}.sst`), entries));
  }

  flush() {
    this.#addTable([...this.#memtable]);
    this.#memtable.clear();
    this.#log.clear();
    if (this.#tables.length > this.#maxTables) this.#merge();
  }

  compact() {
    this.flush();
    this.#merge();
  }

  #merge() {
    const entries = this.#view().liveEntries();
    const old = this.#tables.splice(0);
    this.#addTable(entries);
    // Oldest first, so that a crash here cannot leave a value without the deletion that hides it.
    for (const table of old) table.remove();
  }

  stats() {
    return {
      memtableKeys: this.#memtable.size,
      tables: this.#tables.length,
      tableEntries: this.#tables.reduce((count, table) => count + table.entries.length, 0),
      tableReads: this.#tableReads,
    };
  }
}
