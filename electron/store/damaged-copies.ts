// A damaged database is set aside whole, in case its owner wants to recover it. It still holds all that it held, and no
// row can safely be taken out of it, so deleting and retention remove the whole copy.
import { createReadStream, existsSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn } from '../base/files.ts';

export const SIDE_FILES = ['-wal', '-shm'];

const SUFFIX = /^(\.damaged-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)(\d\d)(?:-\d+)?)(?:-wal|-shm)?$/;

export interface DamagedCopy {
  /** The database and its side files. */
  files: string[];
  setAsideAt: number;
}

/** Moves a damaged database and its log to a name that nothing has, and returns that name. */
export function setAside(database: string, at: number): string {
  const stem = `${database}.damaged-${new Date(at).toISOString().slice(0, 19).replaceAll(':', '')}`;
  let aside = stem;
  for (let copy = 2; existsSync(aside); copy++) aside = `${stem}-${copy}`;
  for (const suffix of ['', ...SIDE_FILES])
    if (existsSync(database + suffix)) renameSync(database + suffix, aside + suffix);
  return aside;
}

/** Only under names that `setAside` gives: a copy that the user has renamed is theirs. */
export function damagedCopies(database: string): DamagedCopy[] {
  const copies = new Map<string, DamagedCopy>();
  for (const name of namesIn(dirname(database)).filter((each) => each.startsWith(basename(database)))) {
    const [, stem, day, ...time] = SUFFIX.exec(name.slice(basename(database).length)) ?? [];
    if (!stem) continue;
    const copy = copies.get(stem) ?? { files: [], setAsideAt: Date.parse(`${day}T${time.join(':')}Z`) };
    copy.files.push(join(dirname(database), name));
    copies.set(stem, copy);
  }
  return [...copies.values()];
}

export function removeCopy({ files }: DamagedCopy): void {
  for (const file of files) rmSync(file, { force: true });
}

/** By its bytes, since SQLite may not open it. Every row of a session has the session's id in it. */
export async function holdsSession({ files }: DamagedCopy, sessionId: string): Promise<boolean> {
  const id = Buffer.from(sessionId);
  for (const file of files) {
    let overlap = Buffer.alloc(0);
    for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
      const bytes = Buffer.concat([overlap, chunk as Buffer]);
      if (bytes.includes(id)) return true;
      overlap = bytes.subarray(-id.length);
    }
  }
  return false;
}
