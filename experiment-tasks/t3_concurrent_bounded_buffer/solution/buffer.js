export class ClosedError extends Error {}

export class BoundedBuffer {
  #items = [];
  #producers = [];
  #consumers = [];
  #closed = false;
  #capacity;

  constructor(capacity) {
    this.#capacity = capacity;
  }

  get size() {
    return this.#items.length;
  }

  async put(item) {
    if (this.#closed) throw new ClosedError();
    if (this.#consumers.length > 0) this.#consumers.shift().resolve(item);
    else if (this.size < this.#capacity) this.#items.push(item);
    else await new Promise((resolve, reject) => this.#producers.push({ item, resolve, reject }));
  }

  async take() {
    const producer = this.#producers.shift();
    if (producer) {
      this.#items.push(producer.item);
      producer.resolve();
    }
    if (this.size > 0) return this.#items.shift();
    if (this.#closed) throw new ClosedError();
    return new Promise((resolve, reject) => this.#consumers.push({ resolve, reject }));
  }

  close() {
    this.#closed = true;
    for (const waiter of [...this.#producers.splice(0), ...this.#consumers.splice(0)]) waiter.reject(new ClosedError());
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (;;) yield await this.take();
    } catch (error) {
      if (!(error instanceof ClosedError)) throw error;
    }
  }
}
