export { nextRun } from './cron.js';
export { Scheduler } from './scheduler.js';
