// Writes a source as the result of a call, with every gap and every doubt marked.
import { type Doubt, endOf, type FileState, type Run } from './file-state.ts';
import type { Listing } from '../history/dialect.ts';

const GAP = '⋮';

const DOUBTS: Record<Doubt, string> = {
  'changed-on-disk': 'The file has changed on disk since this was seen',
  shell: 'A later command may have changed this file',
  'unplaced-edit': 'A later edit may be missing here, and line numbers may have moved',
};

/** `shown` undefined shows every known line. */
export function excerptOf(
  runs: readonly Run[],
  shown: ReadonlySet<number> | undefined,
  listing: Listing | undefined,
  sawEnd = true,
): { text: string; whole: boolean } {
  const rows: string[] = [];
  let next = 1;
  let whole = true;
  const gap = (): void => {
    rows.push(GAP);
    whole = false;
  };
  for (const run of runs) {
    run.lines.forEach(({ text }, index) => {
      const number = run.first + index;
      if (shown && !shown.has(number)) return;
      if (number !== next) gap();
      rows.push(listing ? listing.line(number, text) : text);
      next = number + 1;
    });
  }
  const last = runs.at(-1);
  if (!sawEnd || !last || next !== endOf(last)) gap();
  return { text: rows.join('\n'), whole };
}

export function withNotes(text: string, notes: readonly (string | false | undefined)[]): string {
  const said = notes.filter(Boolean);
  return said.length > 0 ? `${text}\n[Plateau: ${said.join(' ')}]` : text;
}

export function fileText(
  state: FileState,
  shown: ReadonlySet<number> | undefined,
  listing: Listing | undefined,
): string {
  const { text, whole } = excerptOf(state.runs, shown, listing, state.sawEnd);
  return withNotes(text, [
    !whole && `${GAP} marks lines left out. The file is intact; read it for the rest.`,
    state.doubt && `${DOUBTS[state.doubt]}; read it again before you rely on it.`,
  ]);
}

export function gapNote(remedy: string): string {
  return `${GAP} marks lines left out; ${remedy}.`;
}
