// Plateau's changes to a file lie on it in layers, such as a connection or a piece of advice. Any layer can be taken
// out, in any order: those above it are lifted off first, and laid on again afterwards. Nothing here touches the disk.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { editSchema, type Entry, type Format, type UserFile } from './format.ts';

/** What a layer is called, and whatever its owner has to remember about it. Several layers may share an id. */
const labelSchema = z.object({ id: z.string(), note: z.unknown() });
export type Label = z.infer<typeof labelSchema>;

export const layerSchema = labelSchema.extend({
  edit: editSchema,
  /** The file before this layer, in base64. Null where there was none. */
  before: z.string().nullable(),
  /** A digest of the file after this layer, which tells whether it has been edited since. Null if that is not known. */
  after: z.string().nullable(),
});
export type Layer = z.infer<typeof layerSchema>;

export interface LayeredFile extends UserFile {
  format: Format;
  /** Oldest first. */
  layers: readonly Layer[];
}

export function digestOf(bytes: Buffer | undefined): string {
  return bytes ? hash('sha256', bytes) : '';
}

export function encodeBytes(bytes: Buffer | undefined): string | null {
  return bytes?.toString('base64') ?? null;
}

export function decodeBytes(base64: string | null): Buffer | undefined {
  return base64 === null ? undefined : Buffer.from(base64, 'base64');
}

export function withLayer(file: LayeredFile, { id, note }: Label, entries: readonly Entry[]): LayeredFile {
  const { bytes, edit } = file.format.add(file, entries);
  const layer = { id, note, edit, before: encodeBytes(file.bytes), after: digestOf(bytes) };
  return { ...file, bytes, layers: [...file.layers, layer] };
}

/** Gives back the very bytes from before, unless the file was edited since. Then only the layer's entries go. */
export function withoutLayer(file: LayeredFile, id: string): LayeredFile {
  const top = file.layers.at(-1);
  if (!top || !file.layers.some((layer) => layer.id === id)) return file;
  const bytes = digestOf(file.bytes) === top.after ? decodeBytes(top.before) : file.format.remove(file, top.edit);
  const beneath = withoutLayer({ ...file, bytes, layers: file.layers.slice(0, -1) }, id);
  return top.id === id ? beneath : withLayer(beneath, top, file.format.find(file, top.edit.entries));
}

/** The entries of the layers with this id, less those that the user has changed or removed. */
export function standingEntries(file: LayeredFile, id: string): Entry[] {
  const entries = file.layers.filter((layer) => layer.id === id).flatMap(({ edit }) => edit.entries);
  return file.format.find(file, entries);
}
