// Retention and "delete my data": everything that holds a session's data is emptied from here.
import { ApiError } from '../../shared/api/route.ts';
import {
  adoptUnrecorded,
  deleteSession,
  eraseLedger,
  eraseSession,
  eraseSessionContent,
  expireSeeded,
  sessionsIdleSince,
} from '../store/erase.ts';
import { dataPaths } from '../install/data-folder.ts';
import { type DamagedCopy, damagedCopies, holdsSession, removeCopy } from '../store/damaged-copies.ts';
import { expireDeleted } from '../store/deleted-sessions.ts';
import { refuseIfRunning } from '../store/experiments.ts';
import { forgetConversations } from '../store/memory.ts';
import { adoptNeededFiles, deleteSavedFiles, expireSavedFiles, sessionsNeedingFiles } from '../store/saved-files.ts';
import { isRewriteQuick, oweRewrite, rewriteIfOwed } from '../store/rewrite.ts';
import { countSessions } from '../store/sessions.ts';
import { readSettings } from '../store/settings.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';
import { waitUntilNoCalls, yieldToCalls } from './long-work.ts';

const DAY_MS = 24 * 3_600_000;

export interface Eraser {
  /** Each answers with how many sessions it deleted, once no trace of them is left in the data folder. */
  deleteSession(sessionId: string): Promise<number>;
  deleteAll(): Promise<number>;
  /** Leaves the database's rewrite owed. */
  applyRetention(isInUse: (sessionId: string) => boolean): Promise<void>;
}

/** `forget` drops what is held in memory about these sessions, or with no ids about all. */
export function createEraser(context: AccountingContext, forget: (sessionIds?: readonly string[]) => void): Eraser {
  const { store, events, now, stopping } = context;

  // The ledger's rows go last: while they stand, an erasure that was cut short can be found and finished.
  function erase(sessionIds: [string] | undefined, eraseRows: (db: Db) => void, keepsFiles = false): void {
    // Calls that wait for a failing disk would otherwise be recorded after their deletion.
    store.check();
    store.write(oweRewrite);
    forgetConversations(store, sessionIds);
    if (!keepsFiles) deleteSavedFiles(store.dataDir, sessionIds);
    try {
      store.write(eraseRows);
    } finally {
      forget(sessionIds);
    }
  }

  async function finish(): Promise<void> {
    events.publishAll();
    if (!isRewriteQuick(store)) await waitUntilNoCalls(context);
    if (await rewriteIfOwed(store)) return;
    const message = 'Deleted, but another program is reading the database, so a copy is still on disk.';
    throw new ApiError(503, `${message} Close that program, then delete again.`);
  }

  async function expire(
    sessionIds: string[],
    eraseRows: (db: Db, sessionId: string) => void,
    isInUse: (sessionId: string) => boolean = () => false,
    needFiles: ReadonlySet<string> = new Set(),
  ): Promise<void> {
    for (const sessionId of sessionIds) {
      if (isInUse(sessionId)) continue;
      erase([sessionId], (db) => eraseRows(db, sessionId), needFiles.has(sessionId));
      await yieldToCalls(stopping);
    }
    if (sessionIds.length > 0) events.publishAll();
  }

  const copies = (): DamagedCopy[] => damagedCopies(dataPaths(store.dataDir).database);
  const idleSince = (cutoff: number, only?: 'with-content'): string[] =>
    store.read((db) => sessionsIdleSince(db, cutoff, only));

  return {
    async deleteSession(sessionId) {
      for (const copy of copies()) if (await holdsSession(copy, sessionId)) removeCopy(copy);
      const before = store.read(countSessions);
      erase([sessionId], (db) => deleteSession(db, sessionId));
      const deleted = before - store.read(countSessions);
      await finish();
      return deleted;
    },

    async deleteAll() {
      refuseIfRunning(store.dataDir);
      const sessions = store.read(countSessions);
      // First, as on a full disk this may be what makes room for the rest.
      copies().forEach(removeCopy);
      await expire(idleSince(Infinity), eraseSession);
      erase(undefined, eraseLedger);
      await finish();
      return sessions;
    },

    async applyRetention(isInUse) {
      const { retentionDays, historyDays } = store.read(readSettings);
      const cutoff = (days: number | null): number => now() - (days ?? Infinity) * DAY_MS;
      const figuresCutoff = cutoff(historyDays);
      const contentCutoff = Math.max(cutoff(retentionDays), figuresCutoff);
      for (const copy of copies()) if (copy.setAsideAt < contentCutoff) removeCopy(copy);
      store.write((db) => {
        adoptUnrecorded(db, now());
        expireDeleted(db, now());
      });
      adoptNeededFiles(store);
      const needFiles = sessionsNeedingFiles(store.dataDir);
      await expire(idleSince(figuresCutoff), eraseSession, isInUse, needFiles);
      await expire(idleSince(contentCutoff, 'with-content'), eraseSessionContent, isInUse, needFiles);
      if (store.write((db) => expireSeeded(db, figuresCutoff, contentCutoff))) forget([]);
      expireSavedFiles(store.dataDir, idleSince(Infinity, 'with-content'), contentCutoff);
    },
  };
}
