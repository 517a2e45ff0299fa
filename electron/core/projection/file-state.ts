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

export interface Doubt {
  /** The file has most likely changed, so its text is shown only if the disk says otherwise. */
  grave: boolean;
  /** A clause that says what happened. */
  cause: string;
}

const UNPLACED_EDIT = 'an edit of yours lies outside these lines';

export interface FileState {
  /** In order, and never touching. */
  runs: readonly Run[];
  /** The last run ends where the file does. */
  sawEnd: boolean;
  doubt: Doubt | undefined;
  /** The position in the history at which its oldest lines were seen. Whatever ran later may have changed them. */
  seenAt: number;
  touched: number;
  edits: number;
}

const UNSEEN: FileState = { runs: [], sawEnd: false, doubt: undefined, seenAt: 0, touched: 0, edits: 0 };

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

export function afterRead(before: FileState | undefined, view: View, round: number, position = 0): FileState {
  const state = before ?? UNSEEN;
  const seen: Run = { first: view.first, lines: view.lines.map((text) => ({ text, round, written: false })) };
  const agrees = (run: Run): boolean =>
    !(view.reachesEnd && endOf(run) > endOf(seen)) &&
    within(run, seen.first, endOf(seen)).every(({ first, lines }) =>
      lines.every(({ text }, index) => view.lines[first + index - view.first] === text),
    );
  // One line that differs shows that the file has changed, and nothing then vouches for the older ones.
  const older = !state.doubt?.grave && state.runs.every(agrees) ? state.runs : [];
  const above = older.flatMap((run) => within(run, 1, seen.first));
  const below = older.flatMap((run) => within(run, endOf(seen), Number.POSITIVE_INFINITY));
  const keepsOlder = above.length + below.length > 0;
  return {
    ...state,
    runs: merged([...above, seen, ...below]),
    sawEnd: view.reachesEnd || (state.sawEnd && older.some((run) => endOf(run) >= endOf(seen))),
    doubt: keepsOlder ? state.doubt : undefined,
    seenAt: keepsOlder ? state.seenAt : position,
    touched: round,
  };
}

export function afterWrite(before: FileState | undefined, text: string, round: number, position = 0): FileState {
  const lines = text.split('\n').map((line) => ({ text: line, round, written: true }));
  return {
    runs: [{ first: 1, lines }],
    sawEnd: true,
    doubt: undefined,
    seenAt: position,
    touched: round,
    edits: (before?.edits ?? 0) + 1,
  };
}

/** A grave doubt gives way to none. */
export function withDoubt(state: FileState, doubt: Doubt): FileState {
  return state.doubt?.grave ? state : { ...state, doubt };
}

/** For an edit that the client reported as done. Undefined where the known lines do not show where it went. */
export function afterReplacement(
  before: FileState | undefined,
  asked: Replacement,
  round: number,
  position = 0,
): FileState | undefined {
  if (asked.from === '') return afterWrite(before, asked.to, round, position);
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
  const doubt = before.doubt ?? (unseenMatches || lineEndUnseen ? { grave: false, cause: UNPLACED_EDIT } : undefined);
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
  // Had the whole file been as it was last seen, the edit would have had a place in it.
  const doubt = isWhole(state)
    ? { grave: true, cause: 'an edit of yours found other text there' }
    : { grave: false, cause: UNPLACED_EDIT };
  return { ...withDoubt(state, doubt), touched: round, edits: state.edits + 1 };
}

export function lacksEdit({ doubt }: FileState): boolean {
  return doubt?.cause === UNPLACED_EDIT;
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
