// Lets one command at a time make a change. The lock is SQLite's, which the kernel frees when its holder dies: nobody
// waits for it to go stale, and a holder that is merely asleep never loses it.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from '../base/files.ts';
import { codeOf, messageOf, UserError } from '../base/user-error.ts';
import { type Lock, tryLock } from '../store/lock.ts';
import { removeIfEmpty } from './user-file.ts';

/** Longer than any holder needs, even one that has to start the service. */
const PATIENCE_MS = 90_000;
const RETRY_MS = 25;

/** By real path. This process must not open a file that it has locked, since closing it again would drop the lock. */
const heldHere = new Set<string>();

/** Waits for its turn among all processes, and leaves no file behind. */
export async function whileLocked<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const folder = path.dirname(file);
  const hadFolder = fs.existsSync(folder);
  const release = await waitFor(file);
  try {
    return await work();
  } finally {
    release();
    if (!hadFolder) removeIfEmpty(folder);
  }
}

async function waitFor(file: string): Promise<() => void> {
  const folder = path.dirname(file);
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    try {
      fs.mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
      const release = take(path.join(fs.realpathSync(folder), path.basename(file)));
      if (release) return release;
    } catch (cause) {
      // The last holder may just have removed a folder that it made.
      if (codeOf(cause) === 'ENOENT' && !fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) continue;
      throw new UserError(`Cannot write to ${folder} (${messageOf(cause)}). Make it writable.`, { cause });
    }
  }
  throw new UserError(`Another Plateau is still making a change, and holds ${file}. Try again when it has finished.`);
}

/**
 * Each holder deletes the file as it leaves, and a lock on a deleted file keeps nobody out. So a lock counts only if
 * the path still names the file that was there before. Keeping that file open stops a new one from getting its inode.
 */
function take(file: string): (() => void) | undefined {
  if (heldHere.has(file)) return undefined;
  const opened = fs.openSync(file, 'a', OWNER_ONLY_FILE);
  const isInPlace = (): boolean => fs.statSync(file, { throwIfNoEntry: false })?.ino === fs.fstatSync(opened).ino;
  let lock: Lock | undefined;
  function letGo(): void {
    lock?.release();
    fs.closeSync(opened);
    heldHere.delete(file);
  }

  try {
    lock = tryLock(file);
    if (lock && isInPlace()) heldHere.add(file);
  } catch (error) {
    if (isInPlace()) throw error;
  } finally {
    if (!heldHere.has(file)) letGo();
  }
  if (!heldHere.has(file)) return undefined;
  return () => {
    try {
      if (isInPlace()) fs.rmSync(file);
    } finally {
      letGo();
    }
  };
}
