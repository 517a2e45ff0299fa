// Writes a source as the result of a call, with every gap and every doubt marked.
import type { Listing } from '../history/dialect.ts';
import { endOf, type FileState, type Run } from './file-state.ts';
import type { Unit } from './units.ts';

/** The lines of these units, and of the headers that they stand under. */
export function linesOf(units: Iterable<Unit>): Set<number> {
  const lines = new Set<number>();
  for (const chosen of units) {
    for (let unit: Unit | undefined = chosen; unit; unit = unit.header)
      for (let line = unit.from; line < unit.to; line++) lines.add(line);
  }
  return lines;
}

export function excerptOf(
  runs: readonly Run[],
  shown: ReadonlySet<number>,
  listing: Listing | undefined,
  sawEnd = true,
): { text: string; whole: boolean } {
  const rows: string[] = [];
  let next = 1;
  let whole = true;
  const gap = (lines: string): void => {
    rows.push(`[${lines} left out]`);
    whole = false;
  };
  for (const run of runs) {
    run.lines.forEach(({ text }, index) => {
      const number = run.first + index;
      if (!shown.has(number)) return;
      if (number !== next) gap(`lines ${next}-${number - 1}`);
      rows.push(listing ? listing.line(number, text) : text);
      next = number + 1;
    });
  }
  const last = runs.at(-1);
  if (!sawEnd || !last || next !== endOf(last)) gap(next === 1 ? 'text' : `any lines from ${next} on`);
  return { text: rows.join('\n'), whole };
}

export function withNotes(text: string, notes: readonly (string | false | undefined)[]): string {
  const said = notes.filter(Boolean);
  return said.length > 0 ? `${text}\n[Plateau: ${said.join(' ')}]` : text;
}

export function fileText(
  state: FileState,
  shown: ReadonlySet<number>,
  listing: Listing | undefined,
  outline: readonly string[] = [],
): string {
  const { text, whole } = excerptOf(state.runs, shown, listing, state.sawEnd);
  const noted = withNotes(text, [
    state.doubt && `It may have changed: ${state.doubt.cause}.`,
    !whole && `Read the file for what is left out${outline.length > 0 ? ', which holds:' : '.'}`,
  ]);
  return [noted, ...outline].join('\n');
}
