import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OWNER_ONLY_FOLDER } from '../base/files.ts';
import { codeOf, messageOf, UserError } from '../base/user-error.ts';
import { type Lock, tryLock } from '../store/lock.ts';
import { removeIfEmpty } from './user-file.ts';

/** Longer than any holder needs, even one that has to start the service. */
const PATIENCE_MS = 90_000;
const RETRY_MS = 25;

/**
 * Waits for its turn among all processes, and leaves no file behind. The kernel frees the lock when its holder dies, so
 * nobody waits for it to go stale, and a holder that is merely asleep never loses it.
 */
export async function whileLocked<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const folder = path.dirname(file);
  const hadFolder = fs.existsSync(folder);
  const lock = await waitFor(file);
  try {
    return await work();
  } finally {
    try {
      if (lock.isInPlace()) fs.rmSync(file);
    } finally {
      lock.release();
    }
    if (!hadFolder) removeIfEmpty(folder);
  }
}

async function waitFor(file: string): Promise<Lock> {
  let fault: unknown;
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(RETRY_MS)) {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: OWNER_ONLY_FOLDER });
      const lock = tryLock(file);
      if (lock?.isInPlace()) return lock;
      // Its last holder deleted the file just as we opened it, so the lock keeps nobody out.
      lock?.release();
      fault = undefined;
    } catch (cause) {
      // That deletion can also make opening fail, but not twice running.
      if (fault && codeOf(cause) !== 'ENOENT') {
        throw new UserError(`Cannot write to ${path.dirname(file)} (${messageOf(cause)}). Make it writable.`, {
          cause,
        });
      }
      fault = cause;
    }
  }
  throw new UserError(`Another Plateau is still making a change, and holds ${file}. Try again when it has finished.`);
}
