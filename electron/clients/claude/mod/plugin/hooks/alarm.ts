// One alarm that goes by the wall clock. A timer alone would stand still while the lid is closed.
import type { Host, Timer } from './host.ts';

const LOOK_EVERY_MS = 2000;

let timer: Timer | undefined;

/** Replaces the alarm that was set before. */
export function setAlarm($: Host, at: number, work: () => void): void {
  clearAlarm();
  const wait = Math.max(1, Math.min(at - Date.now(), LOOK_EVERY_MS));
  timer = $.clock.after(wait, () => (Date.now() < at ? setAlarm($, at, work) : work()));
}

export function clearAlarm(): void {
  timer?.cancel();
}
