// Everything that the rounds so far have shown of the world. It takes each round once, in order, so the work of a
// checkpoint does not grow with the history.
import { posix } from 'node:path';
import { anchorAt, type Call, type History, holds, openingOf, type Round } from '../history/history.ts';
import { foldersMovedBy } from '../history/shell.ts';
import { textOf } from '../history/wire.ts';
import {
  afterRead,
  afterReplacement,
  afterUnplacedEdit,
  afterWrite,
  type Doubt,
  type FileState,
  type View,
} from './file-state.ts';
import { Lessons } from './lessons.ts';
import { type Name, namesOf } from './names.ts';
import { outcomeOf, QUOTED_CHARACTERS, type SavedFile, savedFileOf } from '../history/outcome.ts';
import { type Action, isRepeatable, questionOf } from '../history/action.ts';
import type { Dialect, Listing, Task } from '../history/dialect.ts';
import { workingDirectoryOf } from '../history/prompts.ts';

export interface Output {
  kind: 'search' | 'check' | 'report' | 'effect' | 'edit';
  /** Undefined for a report that came as a notification. */
  call: Call | undefined;
  /** The file that holds it, where the call cannot be made again. */
  saved: SavedFile | undefined;
  text: string;
  failed: boolean;
  round: number;
}

export interface NameUse {
  /** In how many rounds the agent wrote it, and the last of them. */
  said: number;
  lastSaid: number;
}

export class World {
  readonly files = new Map<string, FileState>();
  /** The newest of each repeatable call, and all that cannot be repeated. */
  readonly outputs = new Map<string, Output>();
  readonly names = new Map<Name, NameUse>();
  readonly lessons = new Lessons();
  tasks: ReadonlyMap<string, Task> = new Map();
  /** The last round in which a file was written or edited. */
  lastEdit = -1;
  #directory: string;
  #rounds = 0;
  #anchor = '';

  constructor(directory: string | null) {
    this.#directory = directory ?? '';
  }

  get rounds(): number {
    return this.#rounds;
  }

  /** Whether `advance` can bring it to this round of this history. A rewind or a compaction needs a new world. */
  leadsTo(history: History, round: number): boolean {
    return this.#rounds === 0 || (this.#rounds <= round && holds(history, this.#anchor));
  }

  advance(history: History, toRound: number): void {
    if (this.#rounds === 0)
      this.#directory = workingDirectoryOf(openingOf(history), history.dialect) ?? this.#directory;
    for (const round of history.rounds.slice(this.#rounds, toRound)) {
      this.#absorb(round, history.dialect);
      this.#rounds++;
      this.#anchor = anchorAt(history, history.turns[round.to - 1]?.end);
    }
  }

  /** One name for a file however its path is spelt. macOS reaches /tmp, /var and /etc through /private too. */
  pathOf(spelt: string): string {
    const path = posix.isAbsolute(spelt) ? posix.normalize(spelt) : posix.join(this.#directory, spelt);
    return path.replace(/^\/private(?=\/(tmp|var|etc)\/)/, '');
  }

  #absorb(round: Round, dialect: Dialect): void {
    const texts = round.answers.flatMap((turn) => turn.entries).filter(({ block }) => block.type === 'text');
    const notices = [
      ...texts.map(({ block }) => textOf(block)),
      ...round.calls.flatMap((call) => outcomeOf(call).notices),
    ];
    const cutShort = new Set(notices.flatMap(dialect.partlyShownFilesIn).map((path) => this.pathOf(path)));

    for (const call of round.calls) this.#absorbCall(call, round.index, cutShort);
    for (const path of notices.flatMap(dialect.changedFilesIn)) this.#doubt(this.pathOf(path), 'changed-on-disk');
    for (const entry of texts.filter(({ block }) => dialect.reportSpanIn(textOf(block)))) {
      this.outputs.set(entry.anchor, {
        kind: 'report',
        call: undefined,
        saved: savedFileOf(entry),
        text: textOf(entry.block),
        failed: false,
        round: round.index,
      });
    }
    this.#directory =
      workingDirectoryOf(round.answers, dialect) ?? directoryInResults(round, dialect) ?? this.#directory;
    this.#countNames(round);
  }

  #absorbCall(call: Call, round: number, cutShort: ReadonlySet<string>): void {
    const outcome = outcomeOf(call);
    const { action, output, failed } = outcome;
    this.lessons.learn(outcome);
    if (action.kind === 'tasks') {
      if (!failed) this.tasks = call.dialect.tasksAfter(this.tasks, call.use.block, output);
    } else if ('path' in action) {
      const path = this.pathOf(action.path);
      if (failed) this.#absorbFailure(path, call);
      else if (action.kind === 'read')
        this.#absorbRead(path, viewOf(action, output, cutShort.has(path), call.dialect.listing), round);
      else this.#absorbChange(path, action, call, round);
    } else {
      if (action.kind === 'command') this.#absorbCommand(action, call.dialect.modifiedFilesIn(output));
      this.#keepOutput(call, round);
    }
  }

  #absorbRead(path: string, view: View | undefined, round: number): void {
    const before = this.files.get(path);
    if (view) this.files.set(path, afterRead(before, view, round));
    else if (before) this.files.set(path, { ...before, touched: round });
  }

  #absorbFailure(path: string, call: Call): void {
    const { action, output } = outcomeOf(call);
    const fault = call.dialect.fileFaultIn(output);
    if (fault === 'missing') this.files.delete(path);
    else if (fault === 'changed') this.#doubt(path, 'changed-on-disk');
    else if (action.kind === 'edit' && fault === 'no-match') {
      // The text is here but not there, so the copy here is wrong.
      const state = this.files.get(path);
      const [first] = action.replacements;
      if (first && action.replacements.length === 1 && afterReplacement(state, first, 0))
        this.#doubt(path, 'changed-on-disk');
    }
  }

  #absorbChange(path: string, action: Extract<Action, { kind: 'write' | 'edit' }>, call: Call, round: number): void {
    const { output } = outcomeOf(call);
    this.lastEdit = round;
    if (action.kind === 'write') this.files.set(path, afterWrite(this.files.get(path), action.text, round));
    else {
      const unplaced = action.replacements.filter((replacement) => {
        const before = this.files.get(path);
        const after = afterReplacement(before, replacement, round);
        this.files.set(path, after ?? afterUnplacedEdit(before, round));
        return !after;
      });
      // The agent's new text has no place in what is known of the file, but it may well return to it.
      const text = unplaced.map(({ to }) => `Text that you put into ${path}, as you wrote it:\n${to}`).join('\n');
      const saved = { name: `edit-${call.use.digest.slice(0, 10)}.txt`, text };
      if (text) this.outputs.set(call.use.anchor, { kind: 'edit', call, saved, text, failed: false, round });
    }
    if (call.dialect.reportsOtherChanges(output)) this.#doubt(path, 'changed-on-disk');
  }

  #absorbCommand({ command, rewrites }: Extract<Action, { kind: 'command' }>, reported: string): void {
    if (rewrites === 'none' && reported === '') return;
    const folders = foldersMovedBy(command).map((folder) => `${this.pathOf(folder).replace(/\/$/, '')}/`);
    for (const path of this.files.keys()) {
      const name = posix.basename(path);
      const named = command.includes(name) || folders.some((folder) => path.startsWith(folder));
      if (reported.includes(name)) this.#doubt(path, 'changed-on-disk');
      else if (rewrites === 'any' || (rewrites === 'named' && named)) this.#doubt(path, 'shell');
    }
  }

  #keepOutput(call: Call, round: number): void {
    const { action, output, failed } = outcomeOf(call);
    if (!call.result || action.kind === 'instruction') return;
    const repeatable = isRepeatable(action);
    const key = repeatable ? questionOf(call) : call.result.anchor;
    this.outputs.delete(key);
    if (output.length <= QUOTED_CHARACTERS) return;
    let kind: Output['kind'] =
      action.kind === 'subagent' && !call.dialect.isLaunchReceipt(output) ? 'report' : 'effect';
    if (repeatable) kind = action.kind === 'command' && action.effect === 'check' ? 'check' : 'search';
    this.outputs.set(key, {
      kind,
      call,
      saved: repeatable ? undefined : savedFileOf(call.result),
      text: output,
      failed,
      round,
    });
  }

  #doubt(path: string, doubt: Doubt): void {
    const state = this.files.get(path);
    if (state && state.doubt !== doubt && state.doubt !== 'changed-on-disk') this.files.set(path, { ...state, doubt });
  }

  #countNames({ reply, index }: Round): void {
    for (const name of new Set(reply.flatMap(({ block }) => namesOf(block)))) {
      this.names.set(name, { said: (this.names.get(name)?.said ?? 0) + 1, lastSaid: index });
    }
  }
}

/** Older models get the notice inside a result, where any output could forge it: it counts only after a `cd`. */
function directoryInResults({ calls }: Round, dialect: Dialect): string | undefined {
  const outcomes = calls.map(outcomeOf);
  if (!outcomes.some(({ action }) => action.kind === 'command' && /\b(cd|pushd|popd)\b/.test(action.command)))
    return undefined;
  return outcomes
    .flatMap(({ notices }) => notices.flatMap((notice) => dialect.workingDirectoryIn(notice) ?? []))
    .at(-1);
}

/** Undefined for a result that is not a file's text: an image, a notebook, a warning, "unchanged". */
export function viewOf(
  read: Extract<Action, { kind: 'read' }>,
  output: string,
  cutShort: boolean,
  listing: Listing,
): View | undefined {
  if (!read.numbered) return { first: 1, lines: output.split('\n'), reachesEnd: true };
  const parsed = listing.parse(output);
  if (!parsed) return undefined;
  const stoppedEarly =
    read.limit === undefined ? parsed.lines.length === listing.pageLines : parsed.lines.length >= read.limit;
  return { ...parsed, reachesEnd: !cutShort && !stoppedEarly };
}
