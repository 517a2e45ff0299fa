export { nextRun } from './cron.js';
export { Scheduler } from './scheduler.js';
export { CircuitBreaker } from './breaker.js';
export { forecast } from './forecast.js';
