// Compares what a conversation has shown of its files with the disk. Only the answer leaves here: no text from the
// disk is ever sent.
import { lstat, readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isGuarded } from '../base/guarded-folders.ts';
import type { CompareWithDisk } from '../core/projection/world.ts';

/** A request waits for the check, so a slow disk is given up on. */
const BOUNDS = { ms: 1000, files: 200, bytes: 2 * 1024 * 1024, links: 16 };
export function diskOf(project: string, guarded: readonly string[]): CompareWithDisk {
  return async (files) => {
    const same = new Set<string>();
    const stop = new AbortController();
    async function compareAll(): Promise<void> {
      // A session in a container names folders that are not here.
      if (!(await realPathOf(project, guarded))) return;
      for (const [file, text] of [...files].slice(0, BOUNDS.files)) {
        if (stop.signal.aborted) return;
        if (await holds(file, text, guarded).catch(() => false)) same.add(file);
      }
    }
    await Promise.race([compareAll(), sleep(BOUNDS.ms, undefined, { signal: stop.signal })]).catch(() => {});
    stop.abort();
    return new Set(same);
  };
}

/** Undefined where the path leads into a guarded folder. `realpath` would not do: it has to look there to say so. */
async function realPathOf(file: string, guarded: readonly string[]): Promise<string | undefined> {
  if (!path.isAbsolute(file)) return undefined;
  const rest = file.split(path.sep);
  let real: string = path.sep;
  for (let links = 0; rest.length > 0; ) {
    const next = path.join(real, rest.shift() ?? '');
    if (links > BOUNDS.links || isGuarded(next, guarded)) return undefined;
    if (!(await lstat(next)).isSymbolicLink()) real = next;
    else {
      links++;
      rest.unshift(...path.resolve(real, await readlink(next)).split(path.sep));
      real = path.sep;
    }
  }
  return real;
}

/** A client shows a file with no byte order mark and no carriage returns, and trims the end of what it shows. */
async function holds(file: string, text: string, guarded: readonly string[]): Promise<boolean> {
  const real = await realPathOf(file, guarded);
  const stats = real === undefined ? undefined : await lstat(real);
  if (!real || !stats?.isFile() || stats.size > BOUNDS.bytes) return false;
  const shown = (whole: string): string => whole.replaceAll('\r\n', '\n').trimEnd();
  return shown(new TextDecoder().decode(await readFile(real))) === shown(text);
}
