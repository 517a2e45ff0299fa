// The form in which Claude Code shows a file: each line after its number and a separator.

export interface NumberedLines {
  first: number;
  lines: string[];
}

// The client trims a result before it appends a reminder, so an empty last line can be a bare number.
const NUMBERED = /^ {0,8}(\d{1,9})(?:[→\t:]|$)/;

/** Undefined unless every line is numbered, in order. */
export function parseNumbered(text: string): NumberedLines | undefined {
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

export function numberedLine(number: number, text: string, separator = '\t'): string {
  return `${number}${separator}${text}`;
}
