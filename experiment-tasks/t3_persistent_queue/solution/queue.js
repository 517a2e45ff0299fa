import { appendFileSync, existsSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';

const toLine = (record) => `${JSON.stringify(record)}\n`;

export class PersistentQueue {
  #path;
  #messages = new Map();
  #reserved = new Set();
  #lastId = 0;

  constructor(path) {
    this.#path = path;
    if (!existsSync(path)) return;
    const bytes = readFileSync(path);
    truncateSync(path, bytes.lastIndexOf('\n') + 1);
    for (const line of bytes.toString().split('\n').slice(0, -1)) this.#apply(JSON.parse(line));
  }

  get size() {
    return this.#messages.size;
  }

  #apply({ type, id, value }) {
    this.#lastId = Math.max(this.#lastId, id);
    if (type === 'push') this.#messages.set(id, value);
    if (type === 'ack') this.#messages.delete(id);
  }

  #commit(record) {
    appendFileSync(this.#path, toLine(record));
    this.#apply(record);
  }

  push(value) {
    this.#commit({ type: 'push', id: this.#lastId + 1, value });
    return this.#lastId;
  }

  reserve() {
    for (const [id, value] of this.#messages) {
      if (this.#reserved.has(id)) continue;
      this.#reserved.add(id);
      return { id, value };
    }
  }

  release(id) {
    if (!this.#reserved.delete(id)) throw new Error(`Message ${id} is not reserved`);
  }

  ack(id) {
    this.release(id);
    this.#commit({ type: 'ack', id });
  }

  compact() {
    const records = [
      { type: 'counter', id: this.#lastId },
      ...Array.from(this.#messages, ([id, value]) => ({ type: 'push', id, value })),
    ];
    writeFileSync(`${this.#path}.new`, records.map(toLine).join(''));
    renameSync(`${this.#path}.new`, this.#path);
  }
}
