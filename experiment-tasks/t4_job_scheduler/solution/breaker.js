export class CircuitBreaker {
  #options;
  #failures = 0;
  #openings = 0;
  #openUntil;
  #lastCoolOff = 0;
  #isProbing = false;

  constructor(options) {
    this.#options = options;
  }

  get state() {
    if (this.#openUntil === undefined) return 'closed';
    return this.#options.clock.now() < this.#openUntil ? 'open' : 'half-open';
  }

  async call(action) {
    if (this.state === 'open' || this.#isProbing) throw new DOMException('The breaker is open', 'OpenError');
    this.#isProbing = this.state === 'half-open';
    const openings = this.#openings;
    try {
      const result = await action();
      if (openings === this.#openings) this.#close();
      return result;
    } catch (error) {
      if (openings === this.#openings) this.#noteFailure();
      throw error;
    }
  }

  #close() {
    this.#failures = 0;
    this.#lastCoolOff = 0;
    this.#openUntil = undefined;
    this.#isProbing = false;
  }

  #noteFailure() {
    const { clock, threshold, coolOff } = this.#options;
    if (++this.#failures < threshold) return;
    this.#lastCoolOff = this.#lastCoolOff * 2 || coolOff;
    this.#openUntil = clock.now() + this.#lastCoolOff;
    this.#openings++;
    this.#isProbing = false;
  }
}
