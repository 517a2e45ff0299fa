// What went wrong while the service was away, or on another screen, must not outlast that.
import { clearFailure } from '../api/act.ts';
import { useLink } from '../api/link.ts';
import { useView } from './navigation.ts';

const failedFetches = new Set<Error>();

/** Whether this error says that a screen's code could not be fetched, which each browser words in its own jargon. */
export function isMissingCode(error: Error): boolean {
  return failedFetches.has(error);
}

export function recoverByItself(): void {
  // A browser remembers a script that it could not fetch, and only a reload makes it try again.
  addEventListener('vite:preloadError', (event) => failedFetches.add((event as Event & { payload: Error }).payload));
  useLink.subscribe(({ state }, before) => {
    if (state !== 'online' || before.state === 'online') return;
    clearFailure();
    if (failedFetches.size > 0) location.reload();
  });
  useView.subscribe(clearFailure);
}
