import { setImmediate } from 'node:timers/promises';
import { ApiError } from '../../shared/api/route.ts';

/** SQLite runs on the thread that carries the streams, so long work waits here between its steps. */
export async function giveWay(stopping: AbortSignal): Promise<void> {
  await setImmediate();
  if (stopping.aborted) throw new ApiError(503, 'The service stopped before it had finished. Try again.');
}
