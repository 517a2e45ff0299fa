export class LruCache {
  #entries = new Map();
  #capacity;
  #onEvict;

  constructor(capacity, onEvict) {
    if (!Number.isInteger(capacity) || capacity < 1) throw new RangeError('The capacity must be a positive integer');
    this.#capacity = capacity;
    this.#onEvict = onEvict;
  }

  get size() {
    return this.#entries.size;
  }

  get(key) {
    const value = this.#entries.get(key);
    if (this.has(key)) this.set(key, value);
    return value;
  }

  set(key, value) {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.size <= this.#capacity) return;
    const [oldest] = this.#entries;
    this.#entries.delete(oldest[0]);
    this.#onEvict?.(...oldest);
  }

  has(key) {
    return this.#entries.has(key);
  }

  delete(key) {
    return this.#entries.delete(key);
  }

  keys() {
    return [...this.#entries.keys()].reverse();
  }
}
