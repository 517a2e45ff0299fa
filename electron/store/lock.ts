import { closeSync, existsSync, openSync, statSync, truncateSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { OWNER_ONLY_FILE } from '../base/files.ts';
import { codeOf } from '../base/user-error.ts';

export interface Lock {
  /** False once the locked file has been deleted, which frees its name for others. */
  isInPlace(): boolean;
  release(): void;
}

/**
 * Undefined where another holds it. SQLite's lock is the kernel's, so it goes with its process however that ends, as a
 * file that holds a process id would not.
 */
export function tryLock(path: string): Lock | undefined {
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is not opened here.
  if (!existsSync(path)) closeSync(openSync(path, 'a', OWNER_ONLY_FILE));
  const { ino, size } = statSync(path);
  // Nothing is ever written to it, so any content is damage.
  if (size > 0) truncateSync(path);
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    sqlite.pragma('journal_mode = MEMORY');
    sqlite.exec('BEGIN IMMEDIATE');
  } catch (error) {
    sqlite.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
  return {
    isInPlace: () => statSync(path, { throwIfNoEntry: false })?.ino === ino,
    release: () => void sqlite.close(),
  };
}
