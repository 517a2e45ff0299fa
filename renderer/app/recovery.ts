// What went wrong while the service was away, or on another screen, must not outlast that.
import { clearFailure } from '../api/act.ts';
import { useLink } from '../api/link.ts';
import { useView } from './navigation.ts';

export function recoverByItself(): void {
  let lacksCode = false;
  // A browser remembers a script that it could not fetch, and only a reload makes it try again.
  addEventListener('vite:preloadError', () => (lacksCode = true));
  useLink.subscribe(({ state }, before) => {
    if (state !== 'online' || before.state === 'online') return;
    clearFailure();
    if (lacksCode) location.reload();
  });
  useView.subscribe(clearFailure);
}
