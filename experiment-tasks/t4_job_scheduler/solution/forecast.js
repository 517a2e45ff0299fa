import { inNeedOrder } from './order.js';

function slackOf(jobs) {
  const earliestEnd = new Map();
  for (const { id, duration, after } of jobs)
    earliestEnd.set(id, duration + Math.max(0, ...after.map((need) => earliestEnd.get(need))));
  const end = Math.max(0, ...earliestEnd.values());
  const latestEnd = new Map(jobs.map(({ id }) => [id, end]));
  for (const { id, duration, after } of jobs.toReversed()) {
    for (const need of after) latestEnd.set(need, Math.min(latestEnd.get(need), latestEnd.get(id) - duration));
  }
  return Object.fromEntries(jobs.map(({ id }) => [id, latestEnd.get(id) - earliestEnd.get(id)]));
}

export function forecast(given, concurrency) {
  const jobs = inNeedOrder(given).map((job) => ({ priority: 0, after: [], ...job }));
  const waiting = new Set(jobs.toSorted((a, b) => b.priority - a.priority));
  const running = new Set();
  const done = new Set();
  const starts = {};
  const endOf = (job) => starts[job.id] + job.duration;
  let now = 0;
  while (done.size < jobs.length) {
    for (const job of waiting) {
      const isLockedOut = job.lock !== undefined && [...running].some(({ lock }) => lock === job.lock);
      if (running.size >= concurrency || isLockedOut || !job.after.every((need) => done.has(need))) continue;
      waiting.delete(job);
      running.add(job);
      starts[job.id] = now;
    }
    now = Math.min(...Array.from(running, endOf));
    for (const job of running) {
      if (endOf(job) > now) continue;
      running.delete(job);
      done.add(job.id);
    }
  }
  return { starts, end: now, slack: slackOf(jobs) };
}
