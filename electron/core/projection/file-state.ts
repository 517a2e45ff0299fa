// What is known of one file from reads, writes and edits alone. A state is never changed: each step gives a new one.
import type { Replacement } from '../history/action.ts';

export interface Line {
  text: string;
  /** The round that last showed or wrote it. */
  round: number;
  written: boolean;
}

/** Consecutive lines, the first of them numbered `first`. */
export interface Run {
  first: number;
  lines: readonly Line[];
}

export type Doubt = 'changed-on-disk' | 'shell' | 'unplaced-edit';

export interface FileState {
  /** In order, and never touching. */
  runs: readonly Run[];
  /** The last run ends where the file does. */
  sawEnd: boolean;
  doubt: Doubt | undefined;
  touched: number;
  edits: number;
}

const UNSEEN: FileState = { runs: [], sawEnd: false, doubt: undefined, touched: 0, edits: 0 };

export function endOf(run: Run): number {
  return run.first + run.lines.length;
}

export function isWhole(state: FileState): boolean {
  return state.sawEnd && state.runs.length === 1 && state.runs[0]?.first === 1;
}

export function textOfRun(run: Run): string {
  return run.lines.map((line) => line.text).join('\n');
}

export interface View {
  first: number;
  lines: readonly string[];
  reachesEnd: boolean;
}

export function afterRead(before: FileState | undefined, view: View, round: number): FileState {
  const state = before ?? UNSEEN;
  const seen: Run = { first: view.first, lines: view.lines.map((text) => ({ text, round, written: false })) };
  const agrees = (run: Run): boolean =>
    overlapOf([run], view).differing === 0 && !(view.reachesEnd && endOf(run) > endOf(seen));
  // One line that differs shows that the file has changed. Older lines then stay only if it has mostly just moved.
  const changed = !state.runs.every(agrees);
  const older = changed ? realigned(state.runs, view) : state.runs;
  const above = older.flatMap((run) => within(run, 1, seen.first));
  const below = (view.reachesEnd ? [] : older).flatMap((run) => within(run, endOf(seen), Number.POSITIVE_INFINITY));
  return {
    ...state,
    runs: merged([...above, seen, ...below]),
    sawEnd: view.reachesEnd || (older.length > 0 && state.sawEnd && older.some((run) => endOf(run) >= endOf(seen))),
    doubt: above.length + below.length > 0 ? (state.doubt ?? (changed ? 'changed-on-disk' : undefined)) : undefined,
    touched: round,
  };
}

function overlapOf(runs: readonly Run[], view: View): { same: number; differing: number } {
  const overlap = { same: 0, differing: 0 };
  for (const { first, lines } of runs.flatMap((run) => within(run, view.first, view.first + view.lines.length))) {
    lines.forEach(
      ({ text }, index) => overlap[view.lines[first + index - view.first] === text ? 'same' : 'differing']++,
    );
  }
  return overlap;
}

const LANDMARK_CHARACTERS = 20;
const LEAST_SAME_LINES = 4;

/** The runs, renumbered to meet the view where the two share text. None where they share too little. */
function realigned(runs: readonly Run[], view: View): Run[] {
  const numbers = new Map(
    runs.flatMap((run) => run.lines.map(({ text }, index) => [text, run.first + index] as const)),
  );
  const votes = new Map<number, number>();
  view.lines.forEach((text, index) => {
    const was = text.length >= LANDMARK_CHARACTERS ? numbers.get(text) : undefined;
    if (was !== undefined) votes.set(view.first + index - was, (votes.get(view.first + index - was) ?? 0) + 1);
  });
  const [shift = 0] = [...votes].sort(([, a], [, b]) => b - a)[0] ?? [];
  const moved = runs.map(({ first, lines }) => ({ first: first + shift, lines }));
  const { same, differing } = overlapOf(moved, view);
  return same >= LEAST_SAME_LINES && same >= differing ? moved : [];
}

export function afterWrite(before: FileState | undefined, text: string, round: number): FileState {
  const lines = text.split('\n').map((line) => ({ text: line, round, written: true }));
  return {
    runs: [{ first: 1, lines }],
    sawEnd: true,
    doubt: undefined,
    touched: round,
    edits: (before?.edits ?? 0) + 1,
  };
}

/** For an edit that the client reported as done. Undefined where the known lines do not show where it went. */
export function afterReplacement(
  before: FileState | undefined,
  asked: Replacement,
  round: number,
): FileState | undefined {
  if (asked.from === '') return afterWrite(before, asked.to, round);
  if (!before) return undefined;
  // The client deletes the line end along with text that stands before one.
  const deletes = asked.to === '' && !asked.from.endsWith('\n');
  const withLineEnd = { ...asked, from: `${asked.from}\n` };
  const edit = deletes && before.runs.some((run) => textOfRun(run).includes(withLineEnd.from)) ? withLineEnd : asked;
  const pieces = before.runs.map((run) => textOfRun(run).split(edit.from));
  const matches = pieces.reduce((sum, parts) => sum + parts.length - 1, 0);
  if (matches === 0 || (matches > 1 && !edit.everywhere)) return undefined;

  let shift = 0;
  const runs = before.runs.map((run, index) => {
    const parts = pieces[index] ?? [];
    const lines = parts.length > 1 ? replacedLines(run, parts, edit, round) : run.lines;
    const moved = { first: run.first + shift, lines };
    shift += lines.length - run.lines.length;
    return moved;
  });
  // Matches in lines never seen move the numbers, and may decide whether a deletion took its line end.
  const unseenMatches = edit.everywhere && !isWhole(before) && (shift !== 0 || deletes);
  const lineEndUnseen =
    deletes &&
    edit === asked &&
    pieces.some(
      (parts, index) => parts.length > 1 && parts.at(-1) === '' && !(before.sawEnd && index === pieces.length - 1),
    );
  const doubt = before.doubt ?? (unseenMatches || lineEndUnseen ? 'unplaced-edit' : undefined);
  return { ...before, runs, doubt, touched: round, edits: before.edits + 1 };
}

/** Lines that no match touches stay the same objects, so that they keep their age. */
function replacedLines(run: Run, parts: readonly string[], edit: Replacement, round: number): Line[] {
  const lines: Line[] = [];
  const write = (text: string): void => {
    for (const line of text.split('\n')) lines.push({ text: line, round, written: true });
  };
  const matchBreaks = edit.from.split('\n').length - 1;
  let source = 0;
  let open: string | undefined;
  parts.forEach((part, index) => {
    const rows = part.split('\n');
    const isLast = index === parts.length - 1;
    rows.forEach((row, at) => {
      const endsAtMatch = !isLast && at === rows.length - 1;
      const original = run.lines[source + at];
      if (endsAtMatch) open = (open ?? '') + row + edit.to;
      else if (open !== undefined) {
        write(open + row);
        open = undefined;
      } else if (original) lines.push(original);
    });
    source += rows.length - 1 + matchBreaks;
  });
  return lines;
}

export function afterUnplacedEdit(before: FileState | undefined, round: number): FileState {
  const state = before ?? UNSEEN;
  return { ...state, doubt: 'unplaced-edit', touched: round, edits: state.edits + 1 };
}

export function within(run: Run, from: number, to: number): Run[] {
  const first = Math.max(run.first, from);
  const end = Math.min(endOf(run), to);
  return first < end ? [{ first, lines: run.lines.slice(first - run.first, end - run.first) }] : [];
}

function merged(runs: readonly Run[]): Run[] {
  const result: Run[] = [];
  for (const run of runs) {
    const last = result.at(-1);
    if (last && endOf(last) === run.first)
      result[result.length - 1] = { first: last.first, lines: last.lines.concat(run.lines) };
    else result.push(run);
  }
  return result;
}
