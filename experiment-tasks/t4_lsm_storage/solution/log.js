import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { CorruptionError, seal, unseal } from './checksum.js';

export class Log {
  #path;

  constructor(path) {
    this.#path = path;
    appendFileSync(path, '');
  }

  /** Gives the sound records, and cuts off a damaged last one. */
  recover() {
    const lines = readFileSync(this.#path, 'utf8').match(/[^\n]*\n|[^\n]+/g) ?? [];
    const records = lines.map(unseal);
    if (records.slice(0, -1).includes(undefined)) throw new CorruptionError(`${this.#path} is damaged`);
    if (records.length > 0 && records.at(-1) === undefined) {
      records.pop();
      truncateSync(this.#path, Buffer.byteLength(lines.slice(0, -1).join('')));
    }
    return records;
  }

  append(record) {
    appendFileSync(this.#path, seal(record));
  }

  clear() {
    truncateSync(this.#path);
  }
}
