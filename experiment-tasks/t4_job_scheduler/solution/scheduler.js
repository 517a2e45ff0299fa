import { nextRun } from './cron.js';
import { Job } from './job.js';
import { inNeedOrder } from './order.js';

export class Scheduler {
  #clock;
  #concurrency;
  #jobs = new Map();
  #listeners = new Set();
  #idlers = [];
  #isPaused = false;
  #isPlanned = false;

  constructor({ clock, concurrency = 1 }) {
    this.#clock = clock;
    this.#concurrency = concurrency;
  }

  #job(id) {
    if (!this.#jobs.has(id)) throw new RangeError(`Unknown job ${id}`);
    return this.#jobs.get(id);
  }

  add(options) {
    if (this.#jobs.has(options.id)) throw new RangeError(`The id ${options.id} is in use`);
    const needs = (options.after ?? []).map((id) => this.#job(id));
    const job = new Job(options, needs);
    this.#jobs.set(job.id, job);
    if (job.delay > 0) this.#delay(job, job.delay);
    this.#plan();
  }

  addAll(jobs) {
    for (const job of inNeedOrder(jobs, (id) => this.#jobs.has(id))) this.add(job);
  }

  status(id) {
    return this.#job(id).status();
  }

  cancel(id) {
    const job = this.#job(id);
    if (!job.isUnfinished) return false;
    const { controller } = job;
    this.#move(job, 'cancelled');
    controller?.abort();
    return true;
  }

  pause() {
    this.#isPaused = true;
  }

  resume() {
    this.#isPaused = false;
    this.#plan();
  }

  idle() {
    this.#plan();
    return new Promise((resolve) => this.#idlers.push(resolve));
  }

  on(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  every(expression, job) {
    let count = 0;
    let timer;
    const wait = () => {
      const now = this.#clock.now();
      timer = this.#clock.setTimeout(fire, nextRun(expression, now) - now);
    };
    const fire = () => {
      wait();
      if (!this.#jobs.get(`${job.id}@${count}`)?.isUnfinished) this.add({ ...job, id: `${job.id}@${++count}` });
    };
    wait();
    return () => this.#clock.clearTimeout(timer);
  }

  #delay(job, ms) {
    job.isDelayed = true;
    job.timer = this.#clock.setTimeout(() => {
      job.isDelayed = false;
      this.#plan();
    }, ms);
  }

  #move(job, state) {
    this.#clock.clearTimeout(job.timer);
    job.controller = state === 'running' ? new AbortController() : undefined;
    job.state = state;
    for (const listener of this.#listeners) {
      try {
        listener({ id: job.id, state });
      } catch {
        // A listener's fault is not the job's.
      }
    }
    this.#plan();
  }

  #plan() {
    if (this.#isPlanned) return;
    this.#isPlanned = true;
    queueMicrotask(() => {
      this.#isPlanned = false;
      this.#dispatch();
    });
  }

  #dispatch() {
    const jobs = [...this.#jobs.values()];
    for (const job of jobs) if (job.isDoomed) this.#move(job, 'skipped');
    for (const job of jobs.toSorted((a, b) => b.priority - a.priority)) {
      const running = jobs.filter(({ state }) => state === 'running');
      if (this.#isPaused || running.length >= this.#concurrency) break;
      const isLockedOut = job.lock !== undefined && running.some(({ lock }) => lock === job.lock);
      if (job.isReady && !isLockedOut) this.#start(job);
    }
    if (!jobs.some((job) => job.isUnfinished)) for (const resolve of this.#idlers.splice(0)) resolve();
  }

  #start(job) {
    job.attempts++;
    this.#move(job, 'running');
    const { controller } = job;
    if (!controller) return;
    const ifCurrent = (action) => (outcome) => {
      if (job.controller === controller) action(job, outcome);
    };
    if (job.timeout !== undefined) {
      job.timer = this.#clock.setTimeout(() => {
        const error = new DOMException(`${job.id} timed out`, 'TimeoutError');
        this.#fail(job, error);
        controller.abort(error);
      }, job.timeout);
    }
    job.attempt(controller.signal).then(ifCurrent(this.#succeed.bind(this)), ifCurrent(this.#fail.bind(this)));
  }

  #succeed(job, result) {
    job.result = result;
    job.error = undefined;
    this.#move(job, 'succeeded');
  }

  #fail(job, error) {
    job.error = error;
    this.#move(job, job.attempts > job.retries ? 'failed' : 'waiting');
    if (job.state === 'waiting') this.#delay(job, job.retryDelay);
  }
}
