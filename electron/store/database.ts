import { chmodSync, closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { OWNER_ONLY_FILE } from '../base/files.ts';
import { codeOf } from '../base/user-error.ts';
import { watchChoices } from './choices-version.ts';
import { SIDE_FILES } from './damaged-copies.ts';
import { MIGRATIONS } from './migrations/index.ts';

export type Statement<Row> = Sqlite.Statement<unknown[], Row>;

/** The database, for the length of one `read` or `write`. Do not keep it or its statements: the file can be replaced. */
export interface Db {
  /** Compiled once for each text, so pass values as parameters. */
  prepare<Row = unknown>(sql: string): Statement<Row>;
  /** Differs after anything that a policy is read from may have changed, in this process or another. */
  choicesVersion(): string;
}

export interface Connection extends Db {
  transaction<T>(work: (db: Db) => T): T;
  pragma(text: string): void;
  /** False once the file at the path is no longer the one that is open. */
  isInPlace(): boolean;
  close(): void;
}

export class NewerDatabaseError extends Error {}

/** How long to wait for another process while opening, before any stream depends on this thread. */
const OPEN_WAIT_MS = 1000;

export function connect(path: string, waitMs = OPEN_WAIT_MS): Connection {
  if (!existsSync(path)) createFile(path);
  const { ino, mode } = statSync(path);
  // Side files made while the database was read-only would keep it so after the user has mended its mode.
  for (const suffix of ['', ...SIDE_FILES]) setMode(path + suffix, mode & OWNER_ONLY_FILE);
  refuseIfNewer(path, waitMs);
  const sqlite = new Sqlite(path, { timeout: waitMs });
  try {
    sqlite.pragma('journal_mode = WAL');
    // A commit then survives a killed process without waiting for the disk. Only a power cut can undo the newest.
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('secure_delete = ON');
    sqlite.pragma('foreign_keys = ON');
    migrate(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
  return wrap(sqlite, () => statSync(path, { throwIfNoEntry: false })?.ino === ino);
}

/** An empty database, so that readers have an answer while the real one cannot be opened. */
export function connectStandIn(): Connection {
  const sqlite = new Sqlite(':memory:');
  migrate(sqlite);
  return wrap(sqlite, () => true);
}

function createFile(path: string): void {
  try {
    // SQLite gives its side files the mode of the main one.
    closeSync(openSync(path, 'wx', OWNER_ONLY_FILE));
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return;
    throw error;
  }
  // The log of a deleted database would be replayed into the new one.
  for (const suffix of SIDE_FILES) rmSync(path + suffix, { force: true });
}

function setMode(path: string, mode: number): void {
  try {
    if ((statSync(path).mode & 0o777) !== mode) chmodSync(path, mode);
  } catch {
    // It is absent, or on a volume that has no modes. If that matters, opening it fails and says so.
  }
}

/** Read-only, because even closing a writable connection moves the log into the file. */
function refuseIfNewer(path: string, waitMs: number): void {
  const sqlite = new Sqlite(path, { readonly: true, timeout: waitMs });
  try {
    if (versionOf(sqlite) > MIGRATIONS.length) throw new NewerDatabaseError();
  } finally {
    sqlite.close();
  }
}

function versionOf(sqlite: Sqlite.Database): number {
  return Number(sqlite.pragma('user_version', { simple: true }));
}

function migrate(sqlite: Sqlite.Database): void {
  if (versionOf(sqlite) === MIGRATIONS.length) return;
  const applyPending = sqlite.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const migration of MIGRATIONS.slice(versionOf(sqlite))) sqlite.exec(migration);
    sqlite.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  applyPending.immediate();
}

function wrap(sqlite: Sqlite.Database, isInPlace: () => boolean): Connection {
  const statements = new Map<string, Statement<unknown>>();
  const inTransaction = sqlite.transaction((work: (db: Db) => unknown) => work(connection));
  const choicesVersion = watchChoices(sqlite);
  const connection: Connection = {
    choicesVersion,
    prepare<Row>(sql: string): Statement<Row> {
      const statement = statements.get(sql) ?? sqlite.prepare<unknown[], unknown>(sql);
      statements.set(sql, statement);
      return statement as Statement<Row>;
    },
    transaction: <T>(work: (db: Db) => T): T => inTransaction.immediate(work) as T,
    pragma: (text) => void sqlite.pragma(text),
    isInPlace,
    close: () => void sqlite.close(),
  };
  return connection;
}
