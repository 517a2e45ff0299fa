// The form in which Claude Code shows a file: each line after its number and a separator.
import type { NumberedLines } from '../../../core/history/dialect.ts';

// The client trims a result before it appends a reminder, so an empty last line can be a bare number.
const NUMBERED = /^ {0,8}(\d{1,9})(?:[→\t:]|$)/;

export function parse(text: string): NumberedLines | undefined {
  const rows = text.split('\n');
  while (rows.at(-1) === '') rows.pop();
  const first = Number(NUMBERED.exec(rows[0] ?? '')?.[1]);
  if (!(first >= 1)) return undefined;
  const lines: string[] = [];
  for (const row of rows) {
    const match = NUMBERED.exec(row);
    if (!match || Number(match[1]) !== first + lines.length) return undefined;
    lines.push(row.slice(match[0].length));
  }
  return { first, lines };
}

export function line(number: number, text: string, separator = '\t'): string {
  return `${number}${separator}${text}`;
}

/** In an edit's result the lines come after one line of prose. */
export function rewrite(
  text: string,
  rowsFor: (listing: NumberedLines, separator: string) => string[] | undefined,
): string {
  const start = /^ {0,8}\d/.test(text) ? 0 : text.indexOf('\n') + 1;
  const listing = parse(text.slice(start));
  const rows = listing && rowsFor(listing, /[→\t:]/.exec(text.slice(start, start + 18))?.[0] ?? '\t');
  return rows ? text.slice(0, start) + rows.join('\n') : text;
}

/** Older clients pad each line's number. This is the form in which newer ones send it. */
export function unpadded(text: string): string {
  if (!/^(.*\n)? {1,8}\d/.test(text)) return text;
  return rewrite(text, ({ first, lines }, separator) =>
    lines.map((each, index) => line(first + index, each, separator)),
  );
}
