// The way back: which layers lie on which of a user's files. Each configuration folder has one record.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { isWithin, readStored, writeStored } from '../base/files.ts';
import { UserError } from '../base/user-error.ts';
import { editSchema, type Format } from './format.ts';
import { decodeBytes, digestOf, encodeBytes, type Layer, type LayeredFile, layerSchema } from './layers.ts';
import { readBytes, sameBytes } from './user-file.ts';

/** A write that has been announced, and may or may not have been made. */
const intentSchema = z.object({
  layers: z.array(layerSchema),
  /** A digest of the file before the write, and the file after it in base64. */
  from: z.string(),
  to: z.string().nullable(),
  /** The entries that the write brings, and those that it takes away. */
  gained: editSchema.shape.entries,
  lost: editSchema.shape.entries,
});
export type Intent = z.infer<typeof intentSchema>;

const editedSchema = z.object({
  path: z.string(),
  layers: z.array(layerSchema),
  /** The file's folder was made for it, and goes with it. */
  madeFolder: z.boolean(),
  intent: intentSchema.optional(),
});
export type EditedFile = z.infer<typeof editedSchema>;

const recordSchema = z.object({ version: z.literal(1), files: z.array(editedSchema) });

/** One client's configuration folder. The files that are edited on its behalf may also lie elsewhere, as in a project. */
export interface Configuration {
  folder: string;
  formatOf(file: string): Format;
  /** The records that earlier releases kept in other files, and what they amount to. */
  released?: { files: readonly string[]; read(): EditedFile[] };
}

/**
 * Beside the settings and not in the data folder: leaving must work after that folder is deleted, and the record holds
 * copies of settings, which may hold a key.
 */
export function editFiles(folder: string): { record: string; lock: string } {
  return { record: path.join(folder, 'plateau-edits.json'), lock: path.join(folder, 'plateau-edits.lock') };
}

export function readRecord({ folder, released }: Configuration): EditedFile[] {
  // These come first, since another process deletes them once the record has taken them in.
  const inherited = released?.read() ?? [];
  const { record } = editFiles(folder);
  const stored = fs.existsSync(record) ? readStored(record, recordSchema)?.files : [];
  // The record is deleted with its last layer, which may have been just now.
  if (!stored && fs.existsSync(record)) throw unreadableRecord(record);
  const files = (stored ?? []).map((file) => ({ ...file, path: path.resolve(folder, file.path) }));
  return [...files.map((file) => joined(file, inherited)), ...inherited.filter((old) => !files.some(isAt(old.path)))];
}

const isAt = (place: string) => (file: EditedFile) => file.path === place;

/** Both records name a file where taking one in was cut short, or where an earlier release has been run since. */
function joined(file: EditedFile, inherited: readonly EditedFile[]): EditedFile {
  const layers = inherited.find(isAt(file.path))?.layers ?? [];
  const unknown = layers.filter(({ id }) => !file.layers.some((layer) => layer.id === id));
  return { ...file, layers: [...file.layers, ...unknown] };
}

export function unreadableRecord(file: string): UserError {
  return new UserError(`${file} cannot be read, so Plateau does not know what it has changed. Restore or delete it.`);
}

export function writeRecord(folder: string, edited: readonly EditedFile[]): void {
  const { record } = editFiles(folder);
  // By a relative path, or a copy of the folder would edit the settings of its original.
  const files = edited
    .filter(({ layers, intent }) => layers.length > 0 || intent)
    .map((file) => (isWithin(folder, file.path) ? { ...file, path: path.relative(folder, file.path) } : file));
  if (files.length > 0) writeStored(record, { version: 1, files });
  else fs.rmSync(record, { force: true });
}

export function intentOf(from: LayeredFile, to: LayeredFile): Intent {
  const onlyIn = (one: LayeredFile, other: LayeredFile): Intent['gained'] =>
    one.format
      .find(
        one,
        one.layers.flatMap(({ edit }) => edit.entries),
      )
      .filter((entry) => other.format.find(other, [entry]).length === 0);
  const [gained, lost] = [onlyIn(to, from), onlyIn(from, to)];
  return { layers: [...to.layers], from: digestOf(from.bytes), to: encodeBytes(to.bytes), gained, lost };
}

/** The file and its layers as they are to be taken, also where a write is under way or its process was killed. */
export function asItStands(format: Format, edited: EditedFile, bytes = readBytes(edited.path)): LayeredFile {
  const { intent } = edited;
  const found = { path: edited.path, format, bytes, layers: edited.layers };
  if (!intent) return found;
  const to = decodeBytes(intent.to);
  if (digestOf(bytes) === intent.from) return found;
  // A file that has to be written in place, such as a hard link, can be left with only its start.
  const isStartOfNew = sameBytes(bytes, to?.subarray(0, bytes?.length));
  if (isStartOfNew) return { ...found, bytes: to, layers: intent.layers };
  // The user has edited the file since, so the entries have to tell. One that is there says more than one that is not.
  const holds = (entries: Intent['gained']): boolean => format.find(found, entries).length > 0;
  const wasWritten = holds(intent.gained) || (intent.lost.length > 0 && !holds(intent.lost));
  return wasWritten ? { ...found, layers: intent.layers } : found;
}

/** Reading takes no lock. To change a file, read it again inside `editConfiguration`. */
export function readLayered(configuration: Configuration, file: string): LayeredFile {
  const edited = readRecord(configuration).find(isAt(file));
  return asItStands(configuration.formatOf(file), edited ?? { path: file, layers: [], madeFolder: false });
}

/** The layers on every edited file. Those files are not read, unless a write to one was cut short. */
export function readLayers(configuration: Configuration): (Layer & { path: string })[] {
  return readRecord(configuration).flatMap((edited) => {
    const { layers } = edited.intent ? asItStands(configuration.formatOf(edited.path), edited) : edited;
    return layers.map((layer) => ({ ...layer, path: edited.path }));
  });
}
