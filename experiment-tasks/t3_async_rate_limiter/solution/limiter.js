export class RateLimiter {
  #options;
  #tokens;
  #refilledAt;
  #timer;
  #waiters = [];

  constructor(options) {
    this.#options = options;
    this.#tokens = options.capacity;
    this.#refilledAt = options.clock.now();
  }

  get waiting() {
    return this.#waiters.length;
  }

  tryAcquire(count = 1) {
    return this.waiting === 0 && this.#take(count);
  }

  async acquire(count = 1, signal) {
    if (count > this.#options.capacity) throw new RangeError('More than the capacity');
    signal?.throwIfAborted();
    const waiter = { count, ...Promise.withResolvers() };
    const leave = () => {
      this.#waiters = this.#waiters.filter((other) => other !== waiter);
      waiter.reject(signal.reason);
      this.#serve();
    };
    signal?.addEventListener('abort', leave);
    this.#waiters.push(waiter);
    this.#serve();
    try {
      await waiter.promise;
    } finally {
      signal?.removeEventListener('abort', leave);
    }
  }

  #take(count) {
    const { capacity, perSecond, clock } = this.#options;
    this.#tokens = Math.min(capacity, this.#tokens + ((clock.now() - this.#refilledAt) * perSecond) / 1000);
    this.#refilledAt = clock.now();
    if (this.#tokens < count - 1e-9) return false;
    this.#tokens -= count;
    return true;
  }

  #serve() {
    const { perSecond, clock } = this.#options;
    clock.clearTimeout(this.#timer);
    while (this.waiting > 0 && this.#take(this.#waiters[0].count)) this.#waiters.shift().resolve();
    if (this.waiting === 0) return;
    this.#timer = clock.setTimeout(() => this.#serve(), ((this.#waiters[0].count - this.#tokens) * 1000) / perSecond);
  }
}
