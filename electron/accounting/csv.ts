export type Cell = string | number | boolean | null;

/** What a spreadsheet would run as a formula, also behind white space and in the full-width forms that Excel accepts. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
/** What would steer a terminal that the file is printed in. CSV has no way to escape them. */
const TERMINAL_CODES = /[^\P{Cc}\t\n\r]|\r(?!\n)|\p{Bidi_Control}/gu;
const PLAIN = /^[\w./:-]*$/;

/** One record, as in RFC 4180. A negative number stays a number; text that starts like one gets a leading `'`. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map((cell) => (typeof cell === 'string' ? csvText(cell) : String(cell ?? ''))).join(',')}\r\n`;
}

function csvText(raw: string): string {
  const text = raw.replace(TERMINAL_CODES, '\uFFFD');
  const inert = FORMULA.test(text) ? `'${text}` : text;
  return PLAIN.test(inert) ? inert : `"${inert.replaceAll('"', '""')}"`;
}
