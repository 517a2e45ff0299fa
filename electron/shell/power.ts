import { powerMonitor, powerSaveBlocker } from 'electron';

/**
 * Gives the function to call as requests begin and end. App Nap would throttle a stream, but holding it off also keeps
 * the Mac from idling to sleep, so it is held only while a request runs.
 */
export function createNapBlocker(): (busy: boolean) => void {
  let blocker: number | undefined;
  return (busy) => {
    if (blocker !== undefined) powerSaveBlocker.stop(blocker);
    blocker = busy ? powerSaveBlocker.start('prevent-app-suspension') : undefined;
  };
}

/** Pooled connections die in sleep without a word, and timers stand still, so "today" may be another day by now. */
export function onWake(service: { resetConnections(): void }, refresh: () => void): void {
  powerMonitor.on('resume', () => {
    service.resetConnections();
    refresh();
  });
  powerMonitor.on('unlock-screen', refresh);
}
