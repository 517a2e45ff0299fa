// A TOML file of settings. An entry is a top-level key whose value is a string, a number or a boolean.
import type { Entry, Format, UserFile } from '../format.ts';
import { decodeToml, keyNamed, splice, valueNamed, withoutLines, withTopLevelLine } from './text.ts';

export const tomlFormat: Format = {
  add(original, wanted) {
    // Also with nothing to add, a file that is not valid is refused.
    decodeToml(original);
    let file = original;
    const entries: Entry[] = [];
    for (const { kind, path, value } of wanted.filter((entry) => !holds(original, entry))) {
      const toml = decodeToml(file);
      const name = keyOf({ kind, path, value });
      const there = keyNamed(toml, name)?.value;
      const written = JSON.stringify(value);
      const text = there ? splice(toml.text, there.range, written) : withTopLevelLine(toml, `${name} = ${written}`);
      entries.push({ kind, path, value, ...(there && { replaced: toml.text.slice(...there.range) }) });
      file = { path: file.path, bytes: toml.encode(text) };
    }
    // The user may have a table of the same name.
    decodeToml(file);
    return { bytes: file.bytes, edit: { entries, created: [] } };
  },
  remove: (edited, { entries }) => entries.reduceRight(withoutEntry, edited).bytes,
  find: (file, entries) => entries.filter((entry) => holds(file, entry)),
};

function withoutEntry(file: UserFile, entry: Entry): UserFile {
  const toml = decodeToml(file);
  const there = keyNamed(toml, keyOf(entry));
  if (!there || !holds(file, entry)) return file;
  const { replaced } = entry;
  const text = replaced ? splice(toml.text, there.value.range, replaced) : withoutLines(toml.text, there.range);
  return { path: file.path, bytes: toml.encode(text) };
}

function holds(file: UserFile, entry: Entry): boolean {
  return valueNamed(decodeToml(file), keyOf(entry)) === entry.value;
}

function keyOf({ kind, path: [name, ...deeper] }: Entry): string {
  if (kind !== 'value' || name === undefined || deeper.length > 0) throw new Error('Only a top-level key can be set.');
  return name;
}
