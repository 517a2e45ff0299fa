// Work on the whole database file. It cannot be done in steps, so it has a connection of its own, and on a large file a
// thread of its own too: the service's thread carries the streams.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { workerPath } from '../install/installation.ts';

/** Up to this size, nobody would notice the pause. */
const QUICK_BYTES = 4_000_000;
const WAIT_MS = { here: 200, onThread: 2000 };

/** Each tells whether the file is now as it should be. */
const JOBS = {
  /** False where another process is reading, which keeps the old pages on disk. */
  rewrite(sqlite: Sqlite.Database): boolean {
    sqlite.exec('VACUUM');
    return sqlite.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  },
  check: (sqlite: Sqlite.Database): boolean => sqlite.pragma('quick_check(1)', { simple: true }) === 'ok',
};

export interface Order {
  job: keyof typeof JOBS;
  path: string;
  waitMs: number;
}

/** An error loses its code on the way between threads, so that goes as data. */
export type Outcome = { result: boolean } | { message: string; code: string };

export function isQuick(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) < QUICK_BYTES;
}

export function runHere({ job, path, waitMs }: Order): boolean {
  const sqlite = new Sqlite(path, { fileMustExist: true, timeout: waitMs });
  try {
    return JOBS[job](sqlite);
  } finally {
    sqlite.close();
  }
}

export async function runOnWholeFile(job: Order['job'], path: string): Promise<boolean> {
  if (isQuick(path)) return runHere({ job, path, waitMs: WAIT_MS.here });
  const workerData: Order = { job, path, waitMs: WAIT_MS.onThread };
  const [outcome] = (await once(new Worker(workerPath('store-worker'), { workerData }), 'message')) as [Outcome];
  if ('result' in outcome) return outcome.result;
  throw Object.assign(new Error(outcome.message), { code: outcome.code });
}
