// Text for a terminal.
import stringWidth from 'string-width';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  align?: 'right';
}

/** One line with no control codes: a prompt or a path must not move the cursor or retitle the window. */
export function plainText(text: string, longest = Infinity): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  return line.length > longest ? `${line.slice(0, longest - 1).toWellFormed()}…` : line;
}

export function formatTable<Row>(rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]): string {
  const padded = columns.map((column) => {
    const cells = [column.title, ...rows.map((row) => plainText(column.cell(row)))];
    const width = cells.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), 0);
    return cells.map((cell) => {
      const gap = ' '.repeat(width - stringWidth(cell));
      return column.align === 'right' ? gap + cell : cell + gap;
    });
  });
  const lines = Array.from({ length: rows.length + 1 }, (_, line) => padded.map((cells) => cells[line]).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}
