// Retention and "delete my data": everything that holds a session's data is emptied from here.
import { adoptUnrecorded, eraseLedger, eraseSession, eraseSessionContent, sessionsIdleSince } from '../store/erase.ts';
import { forgetConversations } from '../store/memory.ts';
import { countSessions } from '../store/sessions.ts';
import { readSettings } from '../store/settings.ts';
import type { Db } from '../store/store.ts';
import type { ControlContext } from './context.ts';
import { removeDamagedDatabases } from './data-folder.ts';
import { giveWay } from './give-way.ts';

const DAY_MS = 24 * 3_600_000;

export interface Eraser {
  /** Each answers with how many sessions it deleted. */
  deleteSession(sessionId: string): number;
  deleteAll(): Promise<number>;
  applyRetention(isInUse: (sessionId: string) => boolean): Promise<void>;
}

/** `forget` drops what is held in memory about these sessions, or with no ids about all. */
export function createEraser(context: ControlContext, forget: (sessionIds?: readonly string[]) => void): Eraser {
  const { store, events, now, stopping } = context;

  // The rows go last: while they stand, an erasure that was cut short can be found and finished.
  function erase(sessionId: string, eraseRows: (db: Db, sessionId: string) => void): void {
    forgetConversations(store, [sessionId]);
    forget([sessionId]);
    store.write((db) => eraseRows(db, sessionId));
  }

  function finish(): void {
    events.publishAll();
    store.scrub();
  }

  return {
    deleteSession(sessionId) {
      const before = store.read(countSessions);
      erase(sessionId, eraseSession);
      finish();
      return before - store.read(countSessions);
    },

    async deleteAll() {
      const sessions = store.read(countSessions);
      for (const sessionId of store.read((db) => sessionsIdleSince(db, Infinity))) {
        erase(sessionId, eraseSession);
        await giveWay(stopping);
      }
      forgetConversations(store, undefined);
      forget();
      store.write(eraseLedger);
      finish();
      await removeDamagedDatabases(store.dataDir);
      return sessions;
    },

    async applyRetention(isInUse) {
      const { retentionDays, historyDays } = store.read(readSettings);
      store.write((db) => adoptUnrecorded(db, now()));
      const rules = [
        { days: historyDays, only: 'all', eraseRows: eraseSession },
        { days: retentionDays, only: 'with-content', eraseRows: eraseSessionContent },
      ] as const;
      let erased = 0;
      for (const { days, only, eraseRows } of rules) {
        if (days === null) continue;
        for (const sessionId of store.read((db) => sessionsIdleSince(db, now() - days * DAY_MS, only))) {
          if (isInUse(sessionId)) continue;
          erase(sessionId, eraseRows);
          erased++;
          await giveWay(stopping);
        }
      }
      if (erased > 0) finish();
    },
  };
}
