import { inRange, requireKey, toEntry } from './view.js';

export class ConflictError extends Error {}

export class Transaction {
  #base;
  #host;
  #writes = [];
  #readKeys = new Set();
  #readRanges = [];
  #isOpen = true;

  /** `host` gives the keys written since the start, applies entries, and is told of the end. */
  constructor(base, host) {
    this.#base = base;
    this.#host = host;
  }

  #requireOpen() {
    if (!this.#isOpen) throw new Error('The transaction is over');
  }

  #view() {
    this.#requireOpen();
    return this.#base.with(this.#writes);
  }

  get(key) {
    this.#readKeys.add(requireKey(key));
    return this.#view().get(key);
  }

  scan(options = {}) {
    this.#readRanges.push({ ...options });
    return this.#view().scan(options);
  }

  put(key, value) {
    this.#requireOpen();
    this.#writes.push(toEntry({ type: 'put', key, value }));
  }

  delete(key) {
    this.#requireOpen();
    this.#writes.push(toEntry({ type: 'delete', key }));
  }

  savepoint() {
    this.#requireOpen();
    return this.#writes.length;
  }

  rollbackTo(token) {
    this.#requireOpen();
    this.#writes.splice(token);
  }

  rollback() {
    this.#requireOpen();
    this.#isOpen = false;
    this.#host.end();
  }

  #dependsOn(key) {
    return (
      this.#readKeys.has(key) ||
      this.#writes.some(([written]) => written === key) ||
      this.#readRanges.some((range) => inRange(key, range))
    );
  }

  commit() {
    this.rollback();
    if (this.#writes.length === 0) return;
    for (const key of this.#host.written) if (this.#dependsOn(key)) throw new ConflictError(`${key} has changed`);
    this.#host.apply(this.#writes);
  }
}
