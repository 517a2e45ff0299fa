// Compares what a conversation has shown of its files with the disk. Only the answer leaves here: no text from the
// disk is ever sent.
import { lstat, readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isGuarded } from '../base/guarded-folders.ts';
import { codeOf } from '../base/user-error.ts';
import type { CompareWithDisk, KnownFile } from '../core/projection/scene.ts';

/** A request waits for the check, so a slow disk is given up on. */
const BOUNDS = { ms: 1000, files: 200, bytes: 2 * 1024 * 1024, links: 16 };
export function diskOf(project: string, guarded: readonly string[]): CompareWithDisk {
  return async (files) => {
    const verdicts = new Map<string, 'same' | 'changed'>();
    const stop = new AbortController();
    async function compareAll(): Promise<void> {
      // A session in a container names folders that are not here.
      if (!(await realPathOf(project, guarded))) return;
      for (const file of files.slice(0, BOUNDS.files)) {
        if (stop.signal.aborted) return;
        const verdict = await compare(file, guarded);
        if (verdict) verdicts.set(file.path, verdict);
      }
    }
    await Promise.race([compareAll(), sleep(BOUNDS.ms, undefined, { signal: stop.signal })]).catch(() => {});
    stop.abort();
    return new Map(verdicts);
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

async function compare(file: KnownFile, guarded: readonly string[]): Promise<'same' | 'changed' | undefined> {
  try {
    const real = await realPathOf(file.path, guarded);
    const stats = real === undefined ? undefined : await lstat(real);
    if (!real || !stats || stats.size > BOUNDS.bytes) return undefined;
    return stats.isFile() && holdsLines(new TextDecoder().decode(await readFile(real)), file) ? 'same' : 'changed';
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(codeOf(error)) ? 'changed' : undefined;
  }
}

/** The client trims the end of what it shows, so white space there is not compared. */
function holdsLines(text: string, { runs, sawEnd }: KnownFile): boolean {
  const lines = text.split(/\r?\n/);
  return runs.every(({ first, lines: known }, index) => {
    const end = sawEnd && index === runs.length - 1 ? undefined : first - 1 + known.length;
    const shown = known.map((line) => line.text).join('\n');
    return (
      lines
        .slice(first - 1, end)
        .join('\n')
        .trimEnd() === shown.trimEnd()
    );
  });
}
