import { codeOf, messageOf, UserError } from '../base/user-error.ts';
import { NewerDatabaseError } from './database.ts';

export interface StorageProblem {
  kind: 'full' | 'read-only' | 'locked' | 'damaged' | 'deleted' | 'newer' | 'failing';
  /** The cause and the fix, in plain words. */
  message: string;
}

export class StorageError extends UserError {
  override readonly name = 'StorageError';
  readonly problem: StorageProblem;

  constructor(problem: StorageProblem, cause?: unknown) {
    super(problem.message, { cause });
    this.problem = problem;
  }
}

/** No fault of the storage, so the user is not told of it. */
export class RewritingError extends StorageError {
  constructor() {
    super({ kind: 'locked', message: 'Plateau is removing deleted data from the disk. Try again in a moment.' });
  }
}

/** What an error says about the storage at `path`. Undefined for a fault of the caller's, such as bad SQL. */
export function problemOf(error: unknown, path: string): StorageProblem | undefined {
  if (error instanceof NewerDatabaseError) {
    const message = `${path} was written by a newer version of Plateau, and is left untouched. Update Plateau, or choose another folder with --data-dir.`;
    return { kind: 'newer', message };
  }
  const code = codeOf(error);
  if (/^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT|EFBIG)/.test(code)) {
    return { kind: 'full', message: `The disk that holds ${path} is full. Free some space.` };
  }
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM|EACCES|EPERM|EROFS)/.test(code)) {
    const message = `Cannot write to ${path}: it or its folder is read-only. Make both writable, or choose another folder with --data-dir.`;
    return { kind: 'read-only', message };
  }
  if (/^SQLITE_(BUSY|PROTOCOL)/.test(code)) {
    return { kind: 'locked', message: `Another program has locked ${path}. Close that program.` };
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return { kind: 'damaged', message: `${path} is damaged. Start Plateau, which sets it aside and begins a new one.` };
  }
  if (/^(SQLITE_IOERR|E[A-Z]+$)/.test(code)) {
    return { kind: 'failing', message: `Cannot use ${path} (${messageOf(error)}). Check the disk and its free space.` };
  }
  return undefined;
}
