// Everything that the rounds so far have shown of the world. It takes each round once, in order, so the work of a
// checkpoint does not grow with the history.
import { posix } from 'node:path';
import { type Action, isLookup, isRepeatable, questionOf } from '../history/action.ts';
import type { Dialect, Task } from '../history/dialect.ts';
import { anchorAt, type ToolCall, type History, holds, openingOf, type Round, type Turn } from '../history/history.ts';
import {
  resultOf,
  QUOTED_CHARACTERS,
  type SavedFile,
  savedFileOf,
  savedMediaOf,
  shortened,
} from '../history/result.ts';
import { promptOf, workingDirectoryOf } from '../history/prompts.ts';
import { textOf } from '../history/wire.ts';
import { type Event, Files, viewOf } from './files.ts';
import { Lessons } from './lessons.ts';
import { type Name, namesOf } from './names.ts';

export interface Output {
  /** A `brief` is what the user pointed at: an issue, a review, a page. An `edit` is text with no place in a file. */
  kind: 'search' | 'check' | 'report' | 'effect' | 'edit' | 'brief';
  /** Undefined for a report that came as a notification. */
  call: ToolCall | undefined;
  /** The file that holds it. A lookup has none, as it can be shown as the call that it was. */
  saved: SavedFile | undefined;
  text: string;
  failed: boolean;
  round: number;
  position: number;
}

export interface NameUse {
  /** In how many rounds the agent wrote it, and the last of them. */
  said: number;
  lastSaid: number;
}

const CAUSE_CHARACTERS = 70;
const DOCUMENT = /\.(md|mdx|txt|rst|adoc)$/i;

export class World {
  readonly files: Files;
  /** The newest of each repeatable call, and all that cannot be repeated. */
  readonly outputs = new Map<string, Output>();
  readonly names = new Map<Name, NameUse>();
  readonly lessons = new Lessons();
  /** Files that the agent was asked to follow, with the round in which it read them. */
  readonly briefFiles = new Map<string, number>();
  /** Files whose text stands in a notice that stays, with the round of that notice. */
  readonly mentioned = new Map<string, number>();
  tasks: ReadonlyMap<string, Task> = new Map();
  /** The last thing after which an output may no longer hold. */
  lastChange: Event | undefined;
  /** The newest call whose result held an image that cannot be read again. */
  screenshot: ToolCall | undefined;
  /** The prompt that the agent is answering. */
  #prompt = '';
  #rounds = 0;
  #anchor = '';

  constructor(directory: string | null) {
    this.files = new Files(directory ?? undefined);
  }

  get rounds(): number {
    return this.#rounds;
  }

  /** Whether `advance` can bring it to this round of this history. A rewind or a compaction needs a new world. */
  leadsTo(history: History, round: number): boolean {
    return this.#rounds === 0 || (this.#rounds <= round && holds(history, this.#anchor));
  }

  advance(history: History, toRound: number): void {
    if (this.#rounds === 0) this.#absorbMessages(openingOf(history), 0, history.dialect);
    for (const round of history.rounds.slice(this.#rounds, toRound)) {
      this.#absorb(round, history.dialect);
      this.#rounds++;
      this.#anchor = anchorAt(history, history.turns[round.to - 1]?.end);
    }
  }

  #absorb(round: Round, dialect: Dialect): void {
    const texts = round.answers.flatMap((turn) => turn.entries).filter(({ block }) => block.type === 'text');
    const inResults = round.calls.flatMap((call) => resultOf(call).notices);
    const notices = [...texts.map(({ block }) => textOf(block)), ...inResults];
    const cutShort = notices.flatMap((notice) => dialect.partlyShownFilesIn(notice));

    const partial = new Set(cutShort.map((path) => this.files.pathOf(path)));
    for (const call of round.calls) this.#absorbCall(call, round.index, partial);
    for (const path of notices.flatMap((notice) => dialect.changedFilesIn(notice))) this.files.markChanged(path);
    const end = round.answers.at(-1)?.end ?? round.start;
    for (const cause of notices.flatMap((notice) => dialect.outsideWorkIn(notice) ?? []))
      this.files.suspect((this.lastChange = { position: end - 1, cause }));
    for (const entry of texts.filter(({ block }) => dialect.reportSpanIn(textOf(block)))) {
      const saved = savedFileOf(entry);
      const report = { call: undefined, saved, text: saved.text, failed: false, round: round.index };
      this.outputs.set(entry.anchor, { ...report, kind: 'report', position: entry.position });
    }
    // Older models get the notice inside a result, where any output could forge it: it counts only after a move.
    this.files.directory ??= inResults.flatMap((notice) => dialect.workingDirectoryIn(notice) ?? []).at(-1);
    this.#absorbMessages(round.answers, round.index, dialect);
    for (const name of new Set(round.reply.flatMap(({ block }) => namesOf(block))))
      this.names.set(name, { said: (this.names.get(name)?.said ?? 0) + 1, lastSaid: round.index });
  }

  #absorbMessages(turns: readonly Turn[], round: number, dialect: Dialect): void {
    this.files.directory = workingDirectoryOf(turns, dialect) ?? this.files.directory;
    this.#prompt = promptOf(turns, dialect) ?? this.#prompt;
    for (const { entries, end } of turns) {
      for (const { call, output } of dialect.mentionsIn(
        entries.map(({ block }) => (block.type === 'text' ? textOf(block) : '')),
      )) {
        const action = dialect.actionOf(call);
        const view = action.kind === 'read' && viewOf(action, output, false, dialect.listing);
        if (!view) continue;
        const path = this.files.pathOf(action.path);
        this.files.see(path, view, round, end - 1);
        this.mentioned.set(path, round);
      }
    }
  }

  #absorbCall(call: ToolCall, round: number, cutShort: ReadonlySet<string>): void {
    const outcome = resultOf(call);
    const { action, output, failed } = outcome;
    const event = { position: call.use.position, cause: causeOf(call) };
    if (mayChange(action) && !(failed && 'path' in action)) this.lastChange = event;
    this.lessons.learn(outcome);
    if (action.kind === 'tasks') {
      if (!failed) this.tasks = call.dialect.tasksAfter(this.tasks, call.use.block, output);
    } else if ('path' in action) this.#absorbFileCall(action, call, round, cutShort);
    else if (action.kind === 'command') {
      if (!this.files.absorbCommand(action, call, round, event)) this.#keepOutput(call, round);
    } else {
      if (mayChange(action)) this.files.suspect(event);
      this.#keepOutput(call, round);
    }
  }

  #absorbFileCall(
    action: Extract<Action, { path: string }>,
    call: ToolCall,
    round: number,
    cutShort: ReadonlySet<string>,
  ): void {
    const path = this.files.pathOf(action.path);
    if (resultOf(call).failed) return this.files.absorbFailure(action, call);
    if (action.kind === 'read') {
      const isNamed = DOCUMENT.test(path) && this.#prompt.includes(posix.basename(path));
      if (isNamed || call.dialect.isMemoryFile(path)) this.briefFiles.set(path, round);
      return this.files.absorbRead(action, call, round, cutShort);
    }
    this.mentioned.delete(path);
    // The agent may well return to its own text, though the file around it is not known.
    const unplaced = this.files.absorbChange(action, call, round);
    const text = unplaced.map((each) => `Text that you put into ${path}, as you wrote it then:\n${each}`).join('\n');
    const { anchor, digest, position } = call.use;
    const saved = { name: `edit-${digest.slice(0, 10)}.txt`, text };
    if (text) this.outputs.set(anchor, { kind: 'edit', call, saved, text, failed: false, round, position });
  }

  #keepOutput(call: ToolCall, round: number): void {
    const { action, output, failed } = resultOf(call);
    if (!call.result || action.kind === 'instruction') return;
    if (savedMediaOf(call.result).length > 0) this.screenshot = call;
    const key = isRepeatable(action) ? questionOf(call) : call.result.anchor;
    this.outputs.delete(key);
    if (output.length <= QUOTED_CHARACTERS) return;
    const saved = isLookup(action) ? undefined : savedFileOf(call.result);
    const { position } = call.use;
    this.outputs.set(key, { kind: this.#kindOf(call), call, saved, text: output, failed, round, position });
  }

  #kindOf(call: ToolCall): Output['kind'] {
    const { action, output, failed } = resultOf(call);
    const wasNamed = action.kind === 'fetch' && action.address !== undefined && this.#prompt.includes(action.address);
    if (!failed && (wasNamed || ('fetchesBrief' in action && action.fetchesBrief))) return 'brief';
    if (action.kind === 'subagent' && !call.dialect.isLaunchReceipt(output)) return 'report';
    if (!isRepeatable(action)) return 'effect';
    return action.kind === 'command' && action.effect === 'check' ? 'check' : 'search';
  }
}

function mayChange(action: Action): boolean {
  if (action.kind === 'command') return action.effect === 'change' || action.movesTo !== '.';
  if (action.kind === 'instruction') return action.mayRunCommands;
  return ['write', 'edit', 'subagent', 'other'].includes(action.kind);
}

function causeOf({ action, use }: ToolCall): string {
  if ('path' in action) return `you changed ${posix.basename(action.path)} after this`;
  if (action.kind === 'subagent') return 'a subagent ran after this';
  const what = action.kind === 'command' ? action.command.replaceAll(/\s+/g, ' ') : String(use.block.name);
  return `\`${shortened(what, CAUSE_CHARACTERS)}\` ran after this`;
}
