import { messageOf } from '../service/user-error.ts';
import { markNewlyListed } from '../store/prices.ts';
import { StorageError } from '../store/problems.ts';
import type { SteeringContext } from './context.ts';
import type { Recorder } from './recorder.ts';
import { repriceMarked } from './routes/settings.ts';

const EVERY_MS = 6 * 3_600_000;

/** Finishes any repricing and applies retention: at the start, four times a day, and whenever the result is called. */
export function startHousekeeping(
  context: SteeringContext,
  applyRetention: () => Promise<void>,
  report: Recorder['report'],
): () => Promise<void> {
  const { store, stopping, now } = context;

  async function tidy(): Promise<void> {
    try {
      if (stopping.aborted) return;
      store.write(markNewlyListed);
      await repriceMarked(context);
      await applyRetention();
    } catch (error) {
      // The store reports its own trouble, and the next round takes up what is left.
      if (stopping.aborted || error instanceof StorageError) return;
      const message = `Old data could not be removed: ${messageOf(error)}`;
      report({ at: now(), kind: 'internal-error', sessionId: null, message });
    }
  }

  // After the service has been put together, since erasing reaches into the engine.
  const first = setTimeout(() => void tidy(), 0);
  const later = setInterval(() => void tidy(), EVERY_MS).unref();
  stopping.addEventListener('abort', () => {
    clearTimeout(first);
    clearInterval(later);
  });
  return tidy;
}
