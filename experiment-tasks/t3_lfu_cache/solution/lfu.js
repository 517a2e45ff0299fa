export class LfuCache {
  #entries = new Map();
  #keysByFrequency = new Map();
  #lowest = 1;
  #capacity;

  constructor(capacity) {
    this.#capacity = capacity;
  }

  get size() {
    return this.#entries.size;
  }

  frequency(key) {
    return this.#entries.get(key)?.frequency ?? 0;
  }

  peek(key) {
    return this.#entries.get(key)?.value;
  }

  get(key) {
    if (this.#entries.has(key)) this.set(key, this.peek(key));
    return this.peek(key);
  }

  set(key, value) {
    if (this.#capacity === 0) return;
    const frequency = this.frequency(key) + 1;
    if (!this.delete(key) && this.size === this.#capacity) this.#evict();
    this.#entries.set(key, { value, frequency });
    this.#keysByFrequency.set(frequency, (this.#keysByFrequency.get(frequency) ?? new Set()).add(key));
    if (frequency === 1) this.#lowest = 1;
    else if (this.#lowest === frequency - 1 && !this.#keysByFrequency.has(this.#lowest)) this.#lowest++;
  }

  delete(key) {
    const frequency = this.frequency(key);
    const peers = this.#keysByFrequency.get(frequency);
    peers?.delete(key);
    if (peers?.size === 0) this.#keysByFrequency.delete(frequency);
    return this.#entries.delete(key);
  }

  resize(capacity) {
    this.#capacity = capacity;
    return Array.from({ length: this.size - capacity }, () => this.#evict());
  }

  #evict() {
    if (!this.#keysByFrequency.has(this.#lowest)) this.#lowest = Math.min(...this.#keysByFrequency.keys());
    const [key] = this.#keysByFrequency.get(this.#lowest);
    this.delete(key);
    return key;
  }
}
