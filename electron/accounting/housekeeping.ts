import { messageOf } from '../base/user-error.ts';
import { markNewlyListed } from '../store/prices.ts';
import { StorageError } from '../store/problems.ts';
import { aroundRewrites, isRewriteOwed, isRewriteQuick, rewriteIfOwed } from '../store/rewrite.ts';
import { lastCallAt } from '../store/sessions.ts';
import type { AccountingContext } from './context.ts';
import type { Recorder } from './recorder.ts';
import { repriceMarked } from './reprice.ts';

const EVERY_MS = 6 * 3_600_000;
const LULL_MS = 10 * 60_000;

/** Finishes any repricing and applies retention: at the start, four times a day, and whenever the result is called. */
export function startHousekeeping(
  context: AccountingContext,
  applyRetention: () => Promise<void>,
  report: Recorder['report'],
): () => Promise<void> {
  const { store, stopping, now } = context;
  // After the service has been put together, since erasing reaches into the engine.
  let next = setTimeout(() => void tidy(), 0);
  stopping.addEventListener('abort', () => clearTimeout(next));

  /** A call that meets a rewrite can make no checkpoint, so a long one waits for a lull. False while it waits. */
  async function rewriteInLull(): Promise<boolean> {
    if (!store.read(isRewriteOwed)) return true;
    const isLull = context.status().activeCalls === 0 && Math.abs(now() - (store.read(lastCallAt) ?? 0)) > LULL_MS;
    if (isLull || isRewriteQuick(store)) return rewriteIfOwed(store);
    store.scrub();
    return false;
  }

  async function tidy(): Promise<void> {
    let wait = EVERY_MS;
    try {
      await aroundRewrites(store, async () => {
        store.write(markNewlyListed);
        await repriceMarked(context);
        await applyRetention();
      });
      if (!stopping.aborted && !(await rewriteInLull())) wait = LULL_MS;
    } catch (error) {
      // The store reports its own trouble, and the next round takes up what is left.
      if (!stopping.aborted && !(error instanceof StorageError)) {
        const message = `Old data could not be removed: ${messageOf(error)}`;
        report({ at: now(), kind: 'internal-error', sessionId: null, message });
      }
    }
    clearTimeout(next);
    if (!stopping.aborted) next = setTimeout(() => void tidy(), wait).unref();
  }

  return tidy;
}
