// What the conversation has shown of each file, and what may have changed it since. A call leaves files alone only if
// it is known to.
import { posix } from 'node:path';
import type { Action } from '../history/action.ts';
import type { Listing } from '../history/dialect.ts';
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import type { PrintedLines } from '../history/shell.ts';
import {
  afterRead,
  afterReplacement,
  afterUnplacedEdit,
  afterWrite,
  type Doubt,
  type FileState,
  type View,
  withDoubt,
} from './file-state.ts';

type Of<Kind> = Extract<Action, { kind: Kind }>;

/** Something that ran, at its position in the history. */
export interface Event {
  position: number;
  cause: string;
}

const CHANGED: Doubt = { grave: true, cause: 'it was changed from outside your calls' };

export class Files {
  readonly states = new Map<string, FileState>();
  /** Where relative paths start. Undefined once the shell has moved, until the client says where to. */
  directory: string | undefined;
  /** The latest of the things that may have changed any file. A test or a build is the lesser suspect. */
  readonly #suspects: { change?: Event; check?: Event } = {};
  /** With a link about, a write under one name may change a file of any other. */
  #hasLinks = false;

  constructor(directory: string | undefined) {
    this.directory = directory;
  }

  /** One name for a file however its path is spelt. macOS reaches /tmp, /var and /etc through /private too. */
  pathOf(spelt: string): string {
    const path = /^[/~]/.test(spelt) ? posix.normalize(spelt) : posix.join(this.directory ?? '', spelt);
    return path.replace(/^\/private(?=\/(tmp|var|etc)\/)/, '');
  }

  /** With the doubt that whatever ran since casts on it. */
  current(state: FileState): FileState {
    const { change, check } = this.#suspects;
    const suspect = [change, check].find((event) => event && event.position > state.seenAt);
    return suspect && !state.doubt ? { ...state, doubt: { grave: false, cause: suspect.cause } } : state;
  }

  suspect(event: Event, kind: 'change' | 'check' = 'change'): void {
    this.#suspects[kind] = event;
  }

  markChanged(spelt: string, doubt = CHANGED): void {
    const path = this.pathOf(spelt);
    const state = this.states.get(path);
    if (state) this.states.set(path, withDoubt(state, doubt));
  }

  see(path: string, view: View, round: number, position: number): void {
    this.states.set(path, afterRead(this.states.get(path), view, round, position));
  }

  absorbRead(action: Of<'read'>, call: ToolCall, round: number, cutShort: ReadonlySet<string>): void {
    const path = this.pathOf(action.path);
    const { output, notices } = resultOf(call);
    const view = viewOf(action, output, cutShort.has(path), call.dialect.listing);
    const before = this.states.get(path);
    if (view) return this.see(path, view, round, call.use.position);
    if (!before) return;
    this.states.set(path, { ...before, touched: round });
    if (!call.dialect.isUnchangedStub(output + notices.join('')))
      this.markChanged(path, { grave: true, cause: 'a later read did not find those lines' });
  }

  absorbFailure(action: Of<'read' | 'write' | 'edit'>, call: ToolCall): void {
    const path = this.pathOf(action.path);
    const fault = call.dialect.fileFaultIn(resultOf(call).output);
    if (fault === 'missing') this.markChanged(path, { grave: true, cause: 'a later call found no such file' });
    else if (fault === 'changed') this.markChanged(path);
    else if (action.kind === 'edit' && fault === 'no-match') {
      // The text is here but not there, so the copy here is wrong.
      const [first, ...others] = action.replacements;
      if (first && others.length === 0 && afterReplacement(this.states.get(path), first, 0)) this.markChanged(path);
    }
  }

  /** Gives the agent's new texts that have no place in what is known of the file. */
  absorbChange(action: Of<'write' | 'edit'>, call: ToolCall, round: number): string[] {
    const path = this.pathOf(action.path);
    const { position } = call.use;
    const unplaced: string[] = [];
    if (action.kind === 'write') this.states.set(path, afterWrite(this.states.get(path), action.text, round, position));
    for (const replacement of action.kind === 'edit' ? action.replacements : []) {
      const before = this.states.get(path);
      const after = afterReplacement(before, replacement, round, position);
      this.states.set(path, after ?? afterUnplacedEdit(before, round));
      if (!after || after.doubt?.grave) unplaced.push(replacement.to);
    }
    if (call.dialect.reportsOtherChanges(resultOf(call).output)) this.markChanged(path);
    const doubt = { grave: false, cause: `you then changed ${action.path}, which may be the same file` };
    for (const other of this.states.keys()) {
      if (other !== path && (this.#hasLinks || mayBeSame(path, other))) this.markChanged(other, doubt);
    }
    return unplaced;
  }

  /** True where the whole of its output has become a file's lines. */
  absorbCommand(action: Of<'command'>, call: ToolCall, round: number, event: Event): boolean {
    const { output, failed } = resultOf(call);
    const { dialect } = call;
    if (action.rewrites === 'any') this.suspect(event, action.effect === 'check' ? 'check' : 'change');
    this.#hasLinks ||= action.programs.includes('ln');
    const written = action.writes.map((path) => this.pathOf(path));
    if (written.length > 0 && this.#hasLinks) this.suspect(event);
    const reported = dialect.modifiedFilesIn(output);
    for (const path of written.length > 0 || reported ? this.states.keys() : []) {
      if (reported.includes(posix.basename(path)) || written.some((target) => mayHold(target, path)))
        this.markChanged(path, { grave: true, cause: event.cause });
    }

    const text = failed ? undefined : dialect.printedTextIn(output);
    const view = action.prints && text !== undefined ? printedView(action.prints, text, dialect.listing) : undefined;
    const path = view && action.prints && this.#certainPathOf(action.prints.path);
    if (view && path) this.see(path, view, round, call.use.position);
    // A subagent's shell goes back after each command and the main one does not, so a move leaves its place open.
    const stays = action.movesTo === '.' || (action.movesTo && this.pathOf(action.movesTo) === this.directory);
    this.directory = dialect.shellResetIn(output) ?? (stays ? this.directory : undefined);
    return Boolean(path);
  }

  #certainPathOf(spelt: string): string | undefined {
    const path = this.pathOf(spelt);
    return posix.isAbsolute(path) ? path : undefined;
  }
}

/** What is sure of a path: all of an absolute one, and only the end of any other. Most Macs ignore case. */
function sureEndOf(path: string): string {
  return `/${path.replace(/^(\/|~\/?|(\.\.?(\/|$))+)/, '')}`.toLowerCase();
}

function mayBeSame(a: string, b: string): boolean {
  if (a.slice(-5).toLowerCase() !== b.slice(-5).toLowerCase() && Math.min(a.length, b.length) >= 5) return false;
  const ends = (long: string, short: string): boolean =>
    posix.isAbsolute(short) ? sureEndOf(long) === sureEndOf(short) : sureEndOf(long).endsWith(sureEndOf(short));
  return ends(a, b) || ends(b, a);
}

/** Whether the target may be the file, or a folder that it is in. */
function mayHold(target: string, path: string): boolean {
  const [file, folder] = [`${sureEndOf(path)}/`, sureEndOf(target).replace(/\/?$/, '/')];
  return mayBeSame(target, path) || (posix.isAbsolute(target) ? file.startsWith(folder) : file.includes(folder));
}

/** Undefined for a result that is not a file's text: an image, a notebook, a warning, "unchanged". */
export function viewOf(read: Of<'read'>, output: string, cutShort: boolean, listing: Listing): View | undefined {
  if (!read.numbered) return { first: 1, lines: output.split('\n'), reachesEnd: true };
  const parsed = listing.parse(output);
  if (!parsed) return undefined;
  const stoppedEarly =
    read.limit === undefined ? parsed.lines.length === listing.pageLines : parsed.lines.length >= read.limit;
  return { ...parsed, reachesEnd: !cutShort && !stoppedEarly };
}

function printedView({ first, last, numbered }: PrintedLines, text: string, listing: Listing): View | undefined {
  const parsed = numbered ? listing.parse(text) : { first, lines: text.split(/\r?\n/) };
  // The client trims blank lines off both ends, so a range from the middle has sure numbers only at its full length.
  const isPlaced = numbered || first === 1 || first + (parsed?.lines.length ?? 0) - 1 === last;
  return parsed && isPlaced ? { ...parsed, reachesEnd: last === undefined } : undefined;
}
