// A user's file on disk, which stays the same kind of file when it is written: its mode, owner and links are kept.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn, replaceFile } from '../base/files.ts';
import { codeOf, messageOf, UserError } from '../base/user-error.ts';
import type { UserFile } from './format.ts';

const LARGEST_BYTES = 10_000_000;

/** Replaces what `read` held, through any symlink. With no bytes, the file goes. */
export function writeUserFile(read: UserFile, bytes: Buffer | undefined): void {
  if (!sameBytes(readBytes(read.path), read.bytes)) {
    throw new UserError(`Another program changed ${read.path} just now, so it was left as it is. Try again.`);
  }
  try {
    const target = finalTarget(read.path);
    if (bytes) overwrite(target, bytes);
    else fs.rmSync(target);
  } catch (cause) {
    const advice = 'Make it writable, or use `plateau run`, which changes no settings.';
    throw new UserError(`Cannot write to ${read.path} (${messageOf(cause)}). ${advice}`, { cause });
  }
}

function overwrite(file: string, bytes: Buffer): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return replaceFile(file, bytes);
  // A rename would get past a read-only file, and so would the superuser.
  if ((stats.mode & 0o222) === 0) throw new Error('it is read-only');
  fs.accessSync(file, fs.constants.W_OK);
  // It would also part the file from its hard links and its owner.
  if (stats.nlink > 1 || stats.uid !== process.getuid?.()) return fs.writeFileSync(file, bytes);
  try {
    replaceFile(file, bytes, { mode: stats.mode & 0o7777 });
  } catch (error) {
    // A folder that takes no new file, or a file mounted into a container.
    if (!['EACCES', 'EBUSY', 'EROFS'].includes(codeOf(error))) throw error;
    fs.writeFileSync(file, bytes);
  }
}

/** A process that is killed in `replaceFile` leaves its draft, which is a copy of the file. */
export function removeDrafts(file: string): void {
  const target = finalTarget(file);
  const folder = path.dirname(target);
  const drafts = namesIn(folder).filter((name) => /^(.*)\.\d+\.tmp$/.exec(name)?.[1] === path.basename(target));
  for (const name of drafts) fs.rmSync(path.join(folder, name), { force: true });
}

export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {
    // It holds something, or has gone already.
  }
}

/** As `realpath`, but also for a link whose target is yet to be made. */
function finalTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return finalTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

export function readBytes(file: string): Buffer | undefined {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is not a file');
    if (stats && stats.size > LARGEST_BYTES) throw new Error(`it is larger than ${LARGEST_BYTES / 1e6} MB`);
    return stats && fs.readFileSync(file);
  } catch (cause) {
    throw new UserError(`Cannot read ${file} (${messageOf(cause)}). Correct that, then try again.`, { cause });
  }
}

export function sameBytes(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other;
}

/** Empty where the file is missing or cannot be read. */
export function readTextIfAny(file: string): string {
  try {
    return readBytes(file)?.toString() ?? '';
  } catch {
    return '';
  }
}
