// The one path by which Plateau changes a user's files.
//
// A write has three steps: its intent goes into the record, the file is replaced, and the record is settled. A process
// may be killed between any two. Whoever takes the lock next settles the record, by looking at what the file holds.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../base/user-error.ts';
import type { LayeredFile } from './layers.ts';
import { whileLocked } from './lock.ts';
import { asItStands, type Configuration, editFiles, intentOf, readRecord, writeRecord } from './record.ts';
import { readBytes, removeDrafts, removeIfEmpty, sameBytes, writeUserFile } from './user-file.ts';

/** Refuses, and changes nothing, if the file no longer holds what `from` does. */
export type Write = (from: LayeredFile, to: LayeredFile) => void;

/** No other Plateau edits this configuration until the work has ended. */
export async function editConfiguration<T>(
  configuration: Configuration,
  work: (write: Write) => T | Promise<T>,
): Promise<T> {
  try {
    return await whileLocked(editFiles(configuration.folder).lock, () => {
      adoptReleased(configuration);
      settle(configuration);
      return work((from, to) => write(configuration, from, to));
    });
  } catch (cause) {
    if (!codeOf(cause)) throw cause;
    throw new UserError(`Cannot write what the change needs (${messageOf(cause)}). Correct that, then try again.`, {
      cause,
    });
  }
}

function write(configuration: Configuration, from: LayeredFile, to: LayeredFile): void {
  const record = readRecord(configuration);
  const known = record.find((file) => file.path === from.path);
  const others = record.filter((file) => file !== known);
  const edited = known ?? { path: from.path, layers: [], madeFolder: !fs.existsSync(path.dirname(from.path)) };
  if (sameBytes(from.bytes, to.bytes)) {
    return writeRecord(configuration.folder, [...others, { ...edited, layers: [...to.layers] }]);
  }
  writeRecord(configuration.folder, [...others, { ...edited, intent: intentOf(from, to) }]);
  try {
    writeUserFile(from, to.bytes);
  } finally {
    settle(configuration);
  }
}

/** Turns each intent into what came of it, and clears away the drafts of a process that was killed. */
function settle(configuration: Configuration): void {
  const record = readRecord(configuration);
  removeDrafts(editFiles(configuration.folder).record);
  if (!record.some(({ intent }) => intent)) return;
  const settled = record.map((edited) => {
    if (!edited.intent) return edited;
    const found = { path: edited.path, bytes: readBytes(edited.path) };
    const { bytes, layers } = asItStands(configuration.formatOf(edited.path), edited, found.bytes);
    removeDrafts(edited.path);
    if (!sameBytes(found.bytes, bytes)) writeUserFile(found, bytes);
    if (edited.madeFolder && layers.length === 0) removeIfEmpty(path.dirname(edited.path));
    return { path: edited.path, layers: [...layers], madeFolder: edited.madeFolder };
  });
  writeRecord(configuration.folder, settled);
}

function adoptReleased(configuration: Configuration): void {
  const files = configuration.released?.files ?? [];
  if (files.some((file) => fs.existsSync(file))) writeRecord(configuration.folder, readRecord(configuration));
  for (const file of files) {
    removeDrafts(file);
    fs.rmSync(file, { force: true });
  }
}
