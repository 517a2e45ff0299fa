export class Job {
  state = 'waiting';
  attempts = 0;
  result;
  error;
  isDelayed = false;
  /** Of the running attempt. An outcome that arrives for any other is stale. */
  controller;
  timer;

  constructor({ id, run, priority = 0, delay = 0, retries = 0, backoff = 100, timeout, lock }, needs) {
    Object.assign(this, { id, run, priority, delay, retries, backoff, timeout, lock, needs });
  }

  get isUnfinished() {
    return this.state === 'waiting' || this.state === 'running';
  }

  get isReady() {
    return this.state === 'waiting' && !this.isDelayed && this.needs.every(({ state }) => state === 'succeeded');
  }

  get isDoomed() {
    return this.state === 'waiting' && this.needs.some((need) => !need.isUnfinished && need.state !== 'succeeded');
  }

  get retryDelay() {
    return this.backoff * 2 ** (this.attempts - 1);
  }

  async attempt(signal) {
    const inputs = Object.fromEntries(this.needs.map(({ id, result }) => [id, result]));
    return this.run({ attempt: this.attempts, inputs, signal });
  }

  status() {
    const { state, attempts, result, error } = this;
    return { state, attempts, result, error };
  }
}
