export class Scheduler {}

export function nextRun() {
  throw new Error('Not implemented');
}
