import { type CapOffer, capsApi } from '../../shared/api/caps.ts';
import type { Caller } from '../../shared/api/client.ts';
import type { Topic } from '../../shared/api/events.ts';
import { type Overview, overviewApi } from '../../shared/api/overview.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { oneAtATime } from '../../shared/one-at-a-time.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Service } from '../service/types.ts';

/** All that the tray and the notifications are drawn from. */
export interface Snapshot {
  overview: Overview;
  settings: Settings;
  /** Read only for a user who is notified of limits. */
  capOffer?: CapOffer | null;
}

const TOPICS_SHOWN: readonly Topic[] = ['calls', 'settings', 'incidents', 'status'];

export interface SnapshotWatch {
  refresh(this: void): void;
  stop(this: void): void;
}

/** Reads a snapshot whenever the service says that one changed, never on a timer. Undefined: it could not be read. */
export function watchSnapshots(
  service: Pick<Service, 'subscribe'>,
  api: Caller,
  onSnapshot: (snapshot: Snapshot | undefined) => void,
): SnapshotWatch {
  let isStopped = false;
  const refresh = oneAtATime(async () => {
    const snapshot = await readSnapshot(api);
    if (!isStopped) onSnapshot(snapshot);
  });

  // Not by the control API's event stream: while Node's fetch holds one open, it wakes the process twice a second.
  const unsubscribe = service.subscribe(({ topics }) => {
    if (topics.some((topic) => TOPICS_SHOWN.includes(topic))) refresh();
  });
  refresh();
  return {
    refresh,
    stop() {
      isStopped = true;
      unsubscribe();
    },
  };
}

async function readSnapshot(api: Caller): Promise<Snapshot | undefined> {
  try {
    const [overview, settings] = await Promise.all([api.call(overviewApi.get), api.call(settingsApi.get)]);
    const capOffer = settings.notifyPlanLimit ? await api.call(capsApi.offer).catch(() => null) : null;
    return { overview, settings, capOffer };
  } catch {
    return undefined;
  }
}
