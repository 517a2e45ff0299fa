// A file of lines in which a later one outranks an earlier, as in `.env`. An entry's value is a whole line, added last.
import type { Entry, Format, UserFile } from './format.ts';

/** Latin-1 gives back the same bytes, whatever they are. */
const textOf = ({ bytes }: UserFile): string => bytes?.toString('latin1') ?? '';
const lineOf = ({ value }: Entry): string => Buffer.from(String(value)).toString('latin1');
const holds = (file: UserFile, entry: Entry): boolean => textOf(file).split(/\r?\n/).includes(lineOf(entry));

export const linesFormat: Format = {
  add(file, wanted) {
    const entries = wanted
      .filter((entry) => !holds(file, entry))
      .map(({ kind, path, value }) => ({ kind, path, value }));
    const text = textOf(file);
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const ended = text === '' || text.endsWith('\n') ? text : text + newline;
    const bytes = Buffer.from(ended + entries.map((entry) => lineOf(entry) + newline).join(''), 'latin1');
    return { bytes: entries.length > 0 ? bytes : file.bytes, edit: { entries, created: [] } };
  },
  remove(file, { entries }) {
    const ours = entries.map(lineOf);
    const kept = textOf(file)
      .split(/(?<=\n)/)
      .filter((line) => !ours.includes(line.replace(/\r?\n$/, '')));
    return file.bytes && Buffer.from(kept.join(''), 'latin1');
  },
  find: (file, entries) => entries.filter((entry) => holds(file, entry)),
};
