import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { openOwnRoute, tellService } from './own-routes-client.ts';
import type { ServiceInfo } from './discovery.ts';

/** Long enough for a service that is taking over to get there first. */
const RESTART_AFTER_MS = 1000;

export interface RunHold {
  /** Gives the ids of the run's sessions. A service that was started only for runs stops with the last of them. */
  letGo(): Promise<string[]>;
}

/** Keeps a service on the run's port for as long as the run lasts, calling `restart` if this one dies or is stopped. */
export async function holdService(
  service: ServiceInfo,
  runId: string,
  restart: () => Promise<unknown>,
): Promise<RunHold> {
  const sessionIds = new Set<string>();
  const ended = new AbortController();
  const { signal } = ended;

  async function open(): Promise<{ closed: Promise<unknown> }> {
    const line = await openOwnRoute(service, 'POST', `hold?run=${runId}`, signal);
    if (line.headers['content-type'] === 'text/plain') {
      createInterface({ input: line })
        .on('line', (id) => sessionIds.add(id))
        .on('error', () => {});
    }
    return { closed: once(line.resume(), 'close').catch(() => {}) };
  }

  async function keepOpen(): Promise<void> {
    while (!signal.aborted) {
      await hold.closed;
      try {
        await sleep(RESTART_AFTER_MS, undefined, { signal });
        await restart();
        hold = await open();
      } catch {
        // The client retries for minutes, and so does this.
      }
    }
  }

  // The service may have stopped since it was found, with the last run before this one.
  let hold = await open().catch(() => ({ closed: Promise.resolve<unknown>(undefined) }));
  const keeping = keepOpen();
  return {
    async letGo() {
      // Letting go ends the line, after the last of the ids.
      await tellService(service, `let-go?run=${runId}`).then(
        () => hold.closed,
        () => {},
      );
      ended.abort();
      await keeping;
      return [...sessionIds];
    },
  };
}
