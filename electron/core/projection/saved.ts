// The files in which Plateau saves what it leaves out. A name stands for its content, so a file never changes.
import { digestOf, type Entry } from '../history/history.ts';
import { mediaOf, partsOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';

export interface SavedFile {
  name: string;
  text: string;
  /** Set for an image or a document, whose bytes the text spells. */
  encoding?: 'base64';
}

/** Every stub is billed for its file's name, so this is as short as is safe from collisions within a session. */
const NAME_CHARACTERS = 10;

/** Stands in for a name where only a length is wanted, which spares the hashing. */
export const ANY_NAME = `${'x'.repeat(NAME_CHARACTERS)}.txt`;

export function fileOf(text: string, prefix = ''): SavedFile {
  return { name: `${prefix}${digestOf(text).slice(0, NAME_CHARACTERS)}.txt`, text };
}

const files = new WeakMap<Entry, SavedFile>();

export function textFileOf(entry: Entry): SavedFile {
  const file = files.get(entry) ?? fileOf(textOf(entry.block));
  files.set(entry, file);
  return file;
}

export function mediaFilesOf({ block, digest }: Entry): SavedFile[] {
  return partsOf(block)
    .flatMap((part) => mediaOf(part) ?? [])
    .map(({ extension, data }, index) => ({
      name: `${digest.slice(0, NAME_CHARACTERS)}-${index + 1}.${extension}`,
      text: data,
      encoding: 'base64',
    }));
}
