// Sessions shaped like a real day's work. Each holds every kind of move at least once; the seed picks the order and the rest.
import { hash } from 'node:crypto';
import type { Playbook, Step } from './playbook.ts';
import type { Fault, Reply } from './script.ts';
import { answer, bash, call, delegate, edit, handBack, read, together, write } from './steps.ts';

export interface SeededTurn {
  prompt: string;
  steps: Reply[];
  answer: string;
  subagents: SeededSubagent[];
}

interface SeededSubagent {
  task: string;
  steps: Reply[];
  finding: string;
  /** It is still at work when the turn ends, so its report starts a turn that nobody typed. */
  isLate: boolean;
}

export interface SeededSession {
  /** By path in the project, which must hold them before the session starts. */
  files: Record<string, string>;
  turns: SeededTurn[];
  /** Sentences that the user typed, or that reach the model as the user's instructions. No checkpoint may lose one. */
  instructions: string[];
}

export interface SessionOptions {
  seed: number;
  /** The client's working directory. */
  project: string;
  /** Moves beyond one of each kind. */
  extraMoves?: number;
}

const PROJECT_RULE = 'Every price in this project is in whole cents.';
const SKILL_RULE = 'When you tidy a module, keep its exports in order.';
const MODULE_LINES = { least: 120, most: 360 };
const MOVES_IN_A_TURN = { least: 2, most: 4 };
const PARALLEL_CALLS = { least: 2, most: 4 };

/** One or more replies in a row. Its commands only look, and its edits stay in the project. */
type Move = (author: Author) => Reply[];

const MOVES: Move[] = [
  (author) => [together(...author.several(() => author.readModule()))],
  (author) => [together(author.readModule(), read(author.pathOf('missing.js')), author.list(), author.readModule())],
  (author) => [together(author.readModule(), bash(`ls missing-${author.next()}`), author.list())],
  (author) => {
    const path = author.newModule();
    return [read(path), together(edit(path, 'const item0 ', 'let item0 '), author.readModule())];
  },
  (author) => [together(write(author.pathOf(`notes/${author.next()}.md`), 'To do: nothing.\n'), author.list())],
  (author) => [together(author.readModule(), call('Skill', { skill: 'tidy' }), author.readModule())],
  (author) => [together(author.readModule(), author.subagent('foreground'), author.subagent('foreground'))],
  (author) => [together(author.subagent('background'), author.readModule()), author.list()],
  (author) => [together(author.readModule(), author.subagent('background', { isLate: true }))],
];

export function seededSession({ seed, project, extraMoves = 0 }: SessionOptions): SeededSession {
  const author = new Author(seed, project);
  const extras = Array.from({ length: extraMoves }, () => author.shuffled(MOVES).slice(0, 1)).flat();
  const moves = author.shuffled([...MOVES, ...extras]);
  const turns: SeededTurn[] = [];
  while (moves.length > 0) {
    const number = turns.length + 1;
    const replies = moves.splice(0, author.between(MOVES_IN_A_TURN)).flatMap((move) => move(author));
    turns.push({
      prompt: `Take on part ${number} of the audit, and leave table ${author.code(`table ${number}`)} as it is.`,
      steps: replies.map((reply) => author.varied(reply)),
      answer: `Part ${number} is done.`,
      subagents: author.subagents.splice(0),
    });
  }
  const instructions = [PROJECT_RULE, SKILL_RULE, ...turns.map(({ prompt }) => prompt)];
  return { files: author.files, turns, instructions };
}

/** Readies the model for the turn's prompt. */
export function cueTurn(book: Playbook, turn: SeededTurn, sessionId?: string): void {
  const answered = Promise.withResolvers<void>();
  const finish: Step = () => {
    answered.resolve();
    return answer(turn.answer);
  };
  book.cue([...turn.steps, finish], sessionId);
  for (const { task, steps, finding, isLate } of turn.subagents) {
    const fault: Fault | undefined = isLate ? { kind: 'stall', until: answered.promise } : undefined;
    book.cueTask(task, [...steps.map((step) => ({ ...step, fault })), handBack(finding)]);
  }
}

/** Makes the seed's choices, and gathers the files and the subagents that the moves need. */
class Author {
  readonly files: Record<string, string> = {
    'CLAUDE.md': `${PROJECT_RULE}\n`,
    '.claude/skills/tidy/SKILL.md': `---\nname: tidy\ndescription: Tidies a module.\n---\n${SKILL_RULE}\n`,
  };
  readonly subagents: SeededSubagent[] = [];
  readonly #seed: number;
  readonly #project: string;
  #count = 0;

  constructor(seed: number, project: string) {
    this.#seed = seed;
    this.#project = project;
  }

  next(): number {
    return ++this.#count;
  }

  /** Twelve hexadecimal digits, the same for this seed and name. */
  code(name: string): string {
    return hash('sha1', `${this.#seed} ${name}`).slice(0, 12);
  }

  between({ least, most }: { least: number; most: number }): number {
    return least + (Number.parseInt(this.code(`draw ${this.next()}`), 16) % (most - least + 1));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between({ least: 0, most: left.length - 1 }), 1));
  }

  several(step: () => Reply): Reply[] {
    return Array.from({ length: this.between(PARALLEL_CALLS) }, step);
  }

  /** A model thinks before some replies only, and remarks on some. */
  varied(reply: Reply): Reply {
    const happens = (): boolean => this.between({ least: 0, most: 1 }) === 1;
    return {
      ...reply,
      thinking: happens() ? reply.thinking : 0,
      text: happens() ? 'Next I look at these.' : undefined,
    };
  }

  pathOf(name: string): string {
    return `${this.#project}/${name}`;
  }

  /** No line repeats, so nothing in it compresses. */
  newModule(): string {
    const name = `src/module${this.next()}.js`;
    const line = (_: unknown, index: number): string => `export const item${index} = '${this.code(name + index)}';\n`;
    this.files[name] = Array.from({ length: this.between(MODULE_LINES) }, line).join('');
    return this.pathOf(name);
  }

  readModule(): Reply {
    return read(this.newModule());
  }

  list(): Reply {
    return bash(`seq ${this.next()} 400`);
  }

  subagent(where: 'foreground' | 'background', { isLate = false } = {}): Reply {
    const task = `Find where the totals of batch ${this.next()} differ, and report.`;
    const finding = `The totals differ in row ${this.code(task)}.`;
    this.subagents.push({ task, steps: [together(this.readModule(), this.readModule())], finding, isLate });
    return delegate('Check the totals', task, where);
  }
}
