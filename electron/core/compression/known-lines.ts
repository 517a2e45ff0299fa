// A numbered listing is often mostly lines that the model has in view, exactly: from a read before, or from its own call.
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import type { Rule } from './rules.ts';
import type { Listing, NumberedLines } from '../history/dialect.ts';

/** Lines in view, and the words that point the model to some of them. */
interface Known {
  lines: readonly string[];
  place(index: number, count: number): string;
}

interface SharedRun {
  /** By index into the listing, and into the known lines. */
  at: number;
  was: number;
  count: number;
  known: Known;
}

interface Thresholds {
  /** A shorter listing stays whole. */
  listing: number;
  run: number;
  /** Left standing at each end of a run, so that the rest is seen in its place. */
  edge: number;
}

export const REREAD_LINES = 'reread-lines';
/** A short read is a look at one place, usually just before an edit. */
const REREAD: Thresholds = { listing: 100, run: 16, edge: 2 };
const ECHO: Thresholds = { listing: 0, run: 8, edge: 1 };
/** Bounds the work for a file that is read in many pages. */
const MOST_SOURCES = 6;
const LANDMARK_CHARACTERS = 12;

const span = (first: number, count: number): string => `${first}-${first + count - 1}`;

/** Older clients answer an edit with the lines around it, most of which stand in the call itself. */
export function editEcho(call: ToolCall): Rule {
  const { action } = resultOf(call);
  const known = (action.kind === 'change' ? action.files : [])
    .flatMap(({ text, replacements = [] }) => text ?? replacements.map(({ to }) => to))
    .slice(0, MOST_SOURCES)
    .map((text) => ({ lines: text.split('\n'), place: () => 'as you wrote them in this call' }));
  return { name: 'edit-echo', apply: (text) => withoutKnown(text, known, ECHO, call.dialect.listing) };
}

/** `earlier` holds the calls on the same file that are in view, oldest first. */
export function rereadLines(
  earlier: readonly ToolCall[],
  wasShortened: (call: ToolCall) => boolean,
  listing: Listing,
): Rule {
  const previous = earlier.at(-1);
  // After a failed edit, or a read that was shortened, the agent is asking for the text itself.
  const asksAgain = previous && (resultOf(previous).failed || wasShortened(previous));
  const known = asksAgain ? [] : wholeViewsIn(earlier.filter((call) => !wasShortened(call)));
  return { name: REREAD_LINES, apply: (text) => withoutKnown(text, known, REREAD, listing) };
}

/** Newest first. A view that a newer one overlaps is left out, so that a pointer can mean only one. */
function wholeViewsIn(calls: readonly ToolCall[]): Known[] {
  const views: (Known & NumberedLines)[] = [];
  for (const call of calls.toReversed()) {
    const view = viewIn(call);
    // A pointer says "your last", so a view that is too short to point to still hides those that it overlaps.
    if (!view) continue;
    const overlaps = ({ first, lines }: NumberedLines): boolean =>
      first < view.first + view.lines.length && view.first < first + lines.length;
    if (!views.some(overlaps)) views.push(view);
    if (views.length === MOST_SOURCES || writtenBy(call) !== undefined) break;
  }
  return views.filter(({ lines }) => lines.length >= REREAD.listing);
}

function writtenBy({ action }: ToolCall): string | undefined {
  return action.kind === 'change' ? action.files[0]?.text : undefined;
}

function viewIn(call: ToolCall): (Known & NumberedLines) | undefined {
  const { action, output, failed } = resultOf(call);
  if (failed) return undefined;
  const written = writtenBy(call);
  if (written !== undefined)
    return { first: 1, lines: written.split('\n'), place: () => 'as you wrote them in your last Write of this file' };
  const read = action.kind === 'read' ? call.dialect.listing.parse(output) : undefined;
  if (!read) return undefined;
  const source = `your last unshortened read of lines ${span(read.first, read.lines.length)}`;
  return { ...read, place: (index, count) => `lines ${span(read.first + index, count)} of ${source}` };
}

function withoutKnown(text: string, known: readonly Known[], thresholds: Thresholds, listing: Listing): string {
  if (known.length === 0) return text;
  return listing.rewrite(text, ({ first, lines }, separator) => {
    const runs = lines.length < thresholds.listing ? [] : sharedRuns(lines, known, thresholds);
    if (runs.length === 0) return undefined;
    const rows = lines.map((line, index): string | undefined => listing.line(first + index, line, separator));
    for (const { at, was, count, known: source } of runs) {
      rows.fill(undefined, at, at + count);
      rows[at] = `[Plateau: lines ${span(first + at, count)} are exactly ${source.place(was, count)}]`;
    }
    return rows.filter((row) => row !== undefined);
  });
}

/** One pass for each source: a run is grown from a line that is long enough, and rare enough, to say where it is. */
function sharedRuns(lines: readonly string[], sources: readonly Known[], { run, edge }: Thresholds): SharedRun[] {
  const landmarks = sources.map((known) => ({ known, places: uniquePlacesIn(known.lines) }));
  const runs: SharedRun[] = [];
  for (let index = 0, free = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const match = landmarks.find(({ places }) => places.get(line) !== undefined);
    if (!match) continue;
    const { known } = match;
    const shift = (match.places.get(line) ?? 0) - index;
    let [start, end] = [index, index];
    while (start > free && lines[start - 1] === known.lines[start - 1 + shift]) start--;
    while (end < lines.length && lines[end] === known.lines[end + shift]) end++;
    const count = end - start - 2 * edge;
    if (end - start >= run) runs.push({ at: start + edge, was: start + edge + shift, count, known });
    free = end;
    index = end - 1;
  }
  return runs;
}

function uniquePlacesIn(lines: readonly string[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  lines.forEach((line, index) => {
    if (line.length >= LANDMARK_CHARACTERS) places.set(line, places.has(line) ? undefined : index);
  });
  return places;
}
