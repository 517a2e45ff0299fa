// A change that the user is shown before it is made. It is a plain value, so what is shown is what gets written.
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../base/user-error.ts';
import type { Entry } from './format.ts';
import { type Label, type LayeredFile, withLayer } from './layers.ts';

export interface Change {
  path: string;
  /** Only those that the file lacks, each with what it replaces. */
  entries: readonly Entry[];
}

export function previewChange(file: LayeredFile, entries: readonly Entry[]): Change {
  return { path: file.path, entries: file.format.add(file, entries).edit.entries };
}

/** Making a change twice is harmless. It is refused if an entry would now replace something other than was shown. */
export function withChange(file: LayeredFile, label: Label, change: Change): LayeredFile {
  const now = previewChange(file, change.entries);
  if (now.entries.length === 0) return file;
  if (!isDeepStrictEqual(now, change)) throw outdatedPreview(file.path);
  return withLayer(file, label, change.entries);
}

export function outdatedPreview(path: string): UserError {
  return new UserError(`The change to ${path} is no longer the one that was shown, so it was not made. Try again.`);
}
