// The words that the mod shows under the prompt.
import { describeStatus } from '../../../shared/report/status-line.ts';
import { readMeters } from '../../store/meters.ts';
import { readSession } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';

export function statusOf(store: Store, sessionId: string, now: number): string | undefined {
  return store.read((db) => {
    const session = readSession(db, { now, serveStrategy: null }, sessionId);
    return session && describeStatus(session, readMeters(db, session.account, now), now);
  });
}
