import { EventEmitter } from 'node:events';
import { createDataDir, dataPaths } from '../install/data-folder.ts';
import { setAside } from './damaged-copies.ts';
import { type Connection, connect, connectStandIn, type Db } from './database.ts';
import { problemOf, RewritingError, StorageError, type StorageProblem } from './problems.ts';
import { type Order, runOnWholeFile } from './whole-file.ts';

export type { Db } from './database.ts';

export interface StoreEvents {
  /** Once when a problem begins, and not for each failure that it causes. */
  problem: [StorageProblem];
  /** Writes work again. */
  recovered: [];
  /** Another database is now behind the store: whatever was cached from the last one is stale. */
  replaced: [];
}

/** The one way to the database, so that its failures are handled in one place. They are thrown as StorageError. */
export interface Store {
  readonly dataDir: string;
  readonly events: EventEmitter<StoreEvents>;
  read<T>(work: (db: Db) => T): T;
  /** One transaction. It may be nested. */
  write<T>(work: (db: Db) => T): T;
  /** Like `write`, but where the storage fails it keeps `work` and runs it, in order, once writes succeed again. */
  writeOrDefer(work: (db: Db) => void): void;
  /** Why writes fail just now, if they do. */
  problem(): StorageProblem | undefined;
  /** False while reads are answered by an empty stand-in. */
  isOpen(): boolean;
  /** For a reader to whom an empty answer would be a wrong one. */
  assertOpen(): void;
  /** Notices a deleted file, and tries again what has failed. The service calls it between calls. */
  check(): void;
  /** Empties the write-ahead log, so that no copy of a deleted row is left on disk. */
  scrub(): void;
  /**
   * Writes the file anew, and runs `whenDone` as the first write after that. Meanwhile reads work, `write` throws a
   * RewritingError and `writeOrDefer` defers. False where another process is reading, which keeps the old pages on disk.
   */
  rewrite(whenDone: (db: Db) => void): Promise<boolean>;
  /** Settles once the rewrite under way, if any, has ended. */
  rewritten(): Promise<void>;
  /** Reads every page, and throws where writes would fail. */
  isWhole(): Promise<boolean>;
  close(): void;
}

export interface StoreOptions {
  /** For the service, which must carry on: a damaged file is set aside, and one that cannot be opened reads as empty. */
  carryOn?: boolean;
  onProblem?: (problem: StorageProblem) => void;
}

/** A wait for a lock blocks every stream, so the service waits only as long as one of Plateau's own writes takes. */
const SERVICE_WAIT_MS = 200;
const COMMAND_WAIT_MS = 5000;
const MAX_DEFERRED_WRITES = 20_000;

/** A write that changes nothing, to learn whether writes work. */
function probe(db: Db): void {
  db.prepare("INSERT OR REPLACE INTO notes VALUES ('', '', '', hex(zeroblob(4096)))").run();
  db.prepare("DELETE FROM notes WHERE session_id = '' AND conversation_id = '' AND name = ''").run();
}

export function openStore(dataDir: string, options: StoreOptions = {}): Store {
  createDataDir(dataDir);
  return new SqliteStore(dataDir, options);
}

/** For a command: opens the store, and closes it when `work` has ended. */
export async function withStore<T>(dataDir: string, work: (store: Store) => T | Promise<T>): Promise<T> {
  const store = openStore(dataDir);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

class SqliteStore implements Store {
  readonly dataDir: string;
  readonly events = new EventEmitter<StoreEvents>();
  readonly #path: string;
  readonly #carryOn: boolean;
  readonly #deferred: ((db: Db) => void)[] = [];
  #connection: Connection | undefined;
  #standIn: Connection | undefined;
  #problem: StorageProblem | undefined;
  #rewriting: PromiseWithResolvers<void> | undefined;
  #depth = 0;
  #closed = false;

  constructor(dataDir: string, { carryOn = false, onProblem }: StoreOptions) {
    this.dataDir = dataDir;
    this.#path = dataPaths(dataDir).database;
    this.#carryOn = carryOn;
    if (onProblem) this.events.on('problem', onProblem);
    this.#open();
    if (this.#problem && !carryOn) throw new StorageError(this.#problem);
  }

  read<T>(work: (db: Db) => T): T {
    return this.#guard(() => work(this.#connection ?? (this.#standIn ??= connectStandIn())));
  }

  write<T>(work: (db: Db) => T): T {
    const connection = this.#assertWritable();
    const result = this.#guard(() => connection.transaction(work));
    if (this.#problem && this.#depth === 0 && this.#deferred.length === 0) this.#setProblem(undefined);
    return result;
  }

  writeOrDefer(work: (db: Db) => void): void {
    try {
      if (this.#deferred.length === 0) return this.write(work);
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
    if (this.#deferred.length < MAX_DEFERRED_WRITES) this.#deferred.push(work);
    this.#writeDeferred();
  }

  problem(): StorageProblem | undefined {
    return this.#problem;
  }

  isOpen(): boolean {
    return this.#connection !== undefined;
  }

  assertOpen(): Connection {
    if (this.#connection) return this.#connection;
    throw new StorageError(this.#problem ?? { kind: 'failing', message: 'The database is closed.' });
  }

  check(): void {
    if (this.#closed) return;
    if (this.#connection && !this.#connection.isInPlace()) {
      const message = `${this.#path} was deleted or replaced while Plateau ran. Plateau carries on from what is there now.`;
      this.#reopen({ kind: 'deleted', message });
    } else if (!this.#connection || this.#problem?.kind === 'read-only') {
      // SQLite decides at opening whether a file is writable.
      this.#reopen();
    }
    if (this.#problem && this.#deferred.length === 0) this.#deferred.push(probe);
    this.#writeDeferred();
  }

  scrub(): void {
    if (!this.#rewriting) this.#guard(() => this.#connection?.pragma('wal_checkpoint(TRUNCATE)'));
  }

  async rewrite(whenDone: (db: Db) => void): Promise<boolean> {
    this.#assertWritable();
    const rewriting = (this.#rewriting = Promise.withResolvers());
    try {
      const isClean = await this.#onWholeFile('rewrite');
      this.#rewriting = undefined;
      if (isClean) this.write(whenDone);
      return isClean;
    } finally {
      this.#rewriting = undefined;
      this.#writeDeferred();
      rewriting.resolve();
    }
  }

  async rewritten(): Promise<void> {
    await this.#rewriting?.promise;
  }

  async isWhole(): Promise<boolean> {
    if (!(await this.#onWholeFile('check'))) return false;
    this.write(probe);
    return true;
  }

  close(): void {
    this.#writeDeferred();
    this.#closed = true;
    this.#disconnect();
    this.#standIn?.close();
    this.#standIn = undefined;
  }

  #assertWritable(): Connection {
    if (this.#rewriting) throw new RewritingError();
    return this.assertOpen();
  }

  async #onWholeFile(job: Order['job']): Promise<boolean> {
    try {
      return await runOnWholeFile(job, this.#path);
    } catch (error) {
      return this.#guard(() => {
        throw error;
      });
    }
  }

  #guard<T>(work: () => T): T {
    this.#depth++;
    try {
      return work();
    } catch (error) {
      // Only the outermost call may replace the connection.
      const problem = this.#depth === 1 && !(error instanceof StorageError) && problemOf(error, this.#path);
      if (!problem) throw error;
      if (problem.kind === 'damaged' && this.#carryOn) this.#replaceDamaged();
      else this.#setProblem(problem);
      throw new StorageError(problem, error);
    } finally {
      this.#depth--;
    }
  }

  #open(mayReplace = this.#carryOn): void {
    try {
      this.#connection = connect(this.#path, this.#problem ? 0 : undefined);
      this.#setWait();
    } catch (error) {
      const problem = problemOf(error, this.#path);
      if (!problem) throw error;
      if (problem.kind === 'damaged' && mayReplace) this.#replaceDamaged();
      else this.#setProblem(problem);
    }
  }

  #reopen(cause?: StorageProblem): void {
    const wasOpen = this.isOpen();
    this.#disconnect();
    this.#open(this.#carryOn && cause?.kind !== 'damaged');
    if (cause || wasOpen !== this.isOpen()) this.events.emit('replaced');
    if (cause) this.events.emit('problem', cause);
  }

  #replaceDamaged(): void {
    let aside: string;
    try {
      // Moved first: closing would write the log into the damaged file.
      aside = setAside(this.#path, Date.now());
    } catch (error) {
      const problem = problemOf(error, this.#path);
      if (!problem) throw error;
      return this.#setProblem(problem);
    }
    const message = `The database was damaged. It is set aside as ${aside}, and Plateau has begun a new one. That copy is kept only as long as sessions’ content, so move it out of the folder if you want it.`;
    this.#reopen({ kind: 'damaged', message });
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  #writeDeferred(): void {
    if (this.#depth > 0) return;
    for (let work = this.#deferred[0]; work; work = this.#deferred[0]) {
      try {
        this.write(work);
      } catch (error) {
        // Any other error would fail for ever, and hold up the writes behind it.
        if (error instanceof StorageError) return;
      }
      this.#deferred.shift();
      if (this.#deferred.length === 0 && this.#problem) this.#setProblem(undefined);
    }
  }

  #setProblem(problem: StorageProblem | undefined): void {
    if (problem?.kind === this.#problem?.kind) return;
    this.#problem = problem;
    this.#setWait();
    if (problem) this.events.emit('problem', problem);
    else this.events.emit('recovered');
  }

  #setWait(): void {
    const serviceWait = this.#problem ? 0 : SERVICE_WAIT_MS;
    this.#connection?.pragma(`busy_timeout = ${this.#carryOn ? serviceWait : COMMAND_WAIT_MS}`);
  }
}
