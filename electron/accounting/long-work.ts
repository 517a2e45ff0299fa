import { setImmediate, setTimeout } from 'node:timers/promises';
import { ApiError } from '../../shared/api/route.ts';
import type { AccountingContext } from './context.ts';

const GAP_PATIENCE_MS = 30_000;
const GAP_CHECK_MS = 50;

/** SQLite runs on the thread that carries the streams, so long work waits here between its steps. */
export async function yieldToCalls(stopping: AbortSignal): Promise<void> {
  await setImmediate();
  if (stopping.aborted) throw new ApiError(503, 'The service stopped before it had finished. Try again.');
}

/** For work that holds up writes: waits until no call is under way, but not for ever on a busy service. */
export async function waitUntilNoCalls({ status, stopping }: AccountingContext): Promise<void> {
  const deadline = performance.now() + GAP_PATIENCE_MS;
  while (status().activeCalls > 0 && performance.now() < deadline && !stopping.aborted) await setTimeout(GAP_CHECK_MS);
  await yieldToCalls(stopping);
}
