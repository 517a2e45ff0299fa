// Takes a command line apart into the programs that it may run, each with the folder that it runs in.
import {
  type AndOr,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { mayRedirectPrograms, wordOf } from './expansions.ts';
import { pathOf, textsOf, type Word } from './words.ts';

/** Where the shell is if every `cd` worked, and then where it would be if some did not. Undefined is unknown. */
type Folders = readonly (string | undefined)[];

export interface Step {
  /** The program and its arguments. None for a bare redirection or assignment. */
  words: Word[];
  /** Variables that are set for it alone, as `NAME=value`. */
  environment: string[];
  folders: Folders;
  /** The files that its redirections open for writing. */
  targets: Word[];
  /** It reads what the step before it prints. */
  piped: boolean;
  /** It is in a substitution, so what it prints becomes a part of another step. */
  substituted: boolean;
  /** Something other than its errors is redirected. */
  redirected: boolean;
}

export interface Script {
  steps: Step[];
  /** Its steps may not be what they seem, or may outlast it. */
  obscure: boolean;
  /** Each step runs once, in order, and only if those before it worked or feed it. */
  straight: boolean;
  endsIn: string | undefined;
}

type Context = Pick<Step, 'piped' | 'substituted'>;

/**
 * A command is read in one piece, while every stream waits. These limits keep the time in proportion to its length. Past
 * one of them the command is taken as unknown, which is always safe.
 */
const MOST_CHARACTERS = 200_000;
/** The parser may scan the whole command again at each `OPENING`, so this limits their number times its length. */
const MOST_SCANNED = 500_000;
/** In the whole command. A step with no word counts as one. */
const MOST_WORDS = 1000;
const LONGEST_FLAG = 1000;
const MOST_FOLDERS = 8;
const MOST_DEPTH = 40;

/** Where a substitution or a here-document may open. */
const OPENING = /[$<>]\(|\$\{|<</g;
const UNKNOWN_FOLDER: Folders = [undefined];
const NOT_A_FILE = /^\/dev\/(null|stdout|stderr|fd\/[12])$/;
/** They run in the shell itself, or are well-known functions of it, and may leave it anywhere. */
const MAY_MOVE = /^(pushd|popd|chdir|source|\.|eval|builtin|command|z|j)$/;
export const ACTIVATES_PYTHON = /^(source|\.) \S*\/bin\/activate$/;

export function scriptOf(command: string): Script {
  const { length } = command;
  const isHuge = length > MOST_CHARACTERS || (command.match(OPENING)?.length ?? 0) * length > MOST_SCANNED;
  if (isHuge) return { steps: [], obscure: true, straight: false, endsIn: undefined };
  const reader = new StepReader();
  const [endsIn] = reader.read(parse(command), ['.'], { piped: false, substituted: false });
  return { steps: reader.steps, obscure: reader.obscure, straight: reader.straight, endsIn };
}

class StepReader {
  readonly steps: Step[] = [];
  obscure = false;
  straight = true;
  /** Variables that this command has set, and whether any value of theirs could be a flag. */
  readonly #open = new Map<string, boolean>();
  #depth = 0;
  #words = 0;

  /** Returns where the node leaves the shell. */
  read(node: SyntaxNode, folders: Folders, context: Context): Folders {
    if (this.#depth >= MOST_DEPTH || this.#words > MOST_WORDS) return this.#giveUp();
    this.#depth++;
    const after = this.#readNode(node, folders, context);
    this.#depth--;
    return after;
  }

  #readNode(node: SyntaxNode, folders: Folders, context: Context): Folders {
    switch (node.type) {
      case 'Script':
      case 'CompoundList': {
        const after = this.#readList(node.commands, folders, context);
        return node.type === 'Script' && node.errors?.length ? this.#giveUp() : after;
      }
      case 'Statement':
        if (!node.background) return this.read(node.command, folders, context);
        this.obscure = true;
        this.read(node.command, folders, context);
        return folders;
      case 'AndOr':
        return this.#readChain(node, folders, context);
      case 'Pipeline':
        return this.#readPipeline(node, folders, context);
      case 'Command':
        return this.#readCommand(node, folders, context);
      case 'Redirected':
        this.#addStep([], [], node.redirects, folders, context);
        return this.#readChildren(node, folders, context);
      case 'BraceGroup':
        return this.read(node.body, folders, context);
      case 'Subshell':
        this.read(node.body, folders, context);
        return folders;
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        if (!node.script) return this.#giveUp();
        this.read(node.script, folders, { piped: false, substituted: true });
        return folders;
      case 'For':
        this.#assign(node.name.value, node.wordlist?.some((word) => wordOf(word, this.#open).open) ?? true);
        return this.#readBranches(node, folders, context);
      case 'If':
      case 'While':
      case 'Case':
      case 'ArithmeticFor':
      case 'TestCommand':
      case 'ArithmeticCommand':
        return this.#readBranches(node, folders, context);
      // A function can take any program's name. The last two are how zsh's ways to run code in a word look to Bash.
      case 'Function':
      case 'Coproc':
      case 'Select':
      case 'ExtendedGlob':
      case 'Unknown':
        return this.#giveUp();
      default:
        return this.#readChildren(node, folders, context);
    }
  }

  #giveUp(): Folders {
    this.obscure = true;
    return UNKNOWN_FOLDER;
  }

  #readChildren(node: SyntaxNode, folders: Folders, context: Context): Folders {
    let at = folders;
    forEachChild(node, (child) => {
      at = this.read(child, at, context);
    });
    return at;
  }

  /** Its parts run any number of times, so a `cd` among them leaves the folder unknown for them all. */
  #readBranches(node: SyntaxNode, folders: Folders, context: Context): Folders {
    this.straight = false;
    const first = this.steps.length;
    if (this.#readChildren(node, folders, context) === folders) return folders;
    for (const step of this.steps.slice(first)) step.folders = UNKNOWN_FOLDER;
    return UNKNOWN_FOLDER;
  }

  /** A statement runs whether or not the one before it got as far as its `cd`. */
  #readList(statements: readonly SyntaxNode[], folders: Folders, context: Context): Folders {
    if (statements.length > 1) this.straight = false;
    return statements.reduce((before: Folders, statement, index) => {
      const first = this.steps.length;
      const after = this.read(statement, before, context);
      if (after === before || index === statements.length - 1) return after;
      const steps = this.steps.slice(first);
      const movesFirst = steps.slice(0, steps.findLastIndex(isMove)).every(isMove);
      return movesFirst ? anyOf(after, ...steps.map((step) => step.folders)) : UNKNOWN_FOLDER;
    }, folders);
  }

  #readChain({ commands, operators }: AndOr, folders: Folders, context: Context): Folders {
    const hasFallback = operators.includes('||');
    let passed = folders;
    return commands.reduce((before: Folders, command, index) => {
      const afterFailure = operators[index - 1] === '||';
      const from = afterFailure && before !== folders ? anyOf(before, passed) : before;
      const after = this.read(command, from, context);
      if (afterFailure) this.straight = false;
      passed = anyOf(passed, after);
      const mayNotRun = index > 0 && hasFallback;
      return mayNotRun && after !== from ? UNKNOWN_FOLDER : after;
    }, folders);
  }

  #readPipeline({ commands, prefixes }: Pipeline, folders: Folders, context: Context): Folders {
    if (prefixes.length > 0) this.straight = false;
    const ends = commands.map((command, index) =>
      this.read(command, folders, { ...context, piped: context.piped || index > 0 }),
    );
    // Bash runs the last part in a subshell, and zsh does not.
    return ends.at(-1) === folders ? folders : UNKNOWN_FOLDER;
  }

  #readCommand(node: Command, folders: Folders, context: Context): Folders {
    this.#readChildren(node, folders, context);
    this.#words += 1 + node.prefix.length + node.args.length + node.redirects.length;
    if (this.#words > MOST_WORDS) return this.#giveUp();
    const words = (node.name ? [node.name, ...node.args] : []).map((word) => wordOf(word, this.#open));
    if (words.some(({ text }) => text.startsWith('-') && text.length > LONGEST_FLAG)) return this.#giveUp();
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    if (!node.name)
      for (const { name, value } of assignments)
        this.#assign(name, value.type !== 'Word' || /^-|\s-/.test(value.value) || wordOf(value, this.#open).open);
    const [program, ...rest] = words;
    if (program?.text === 'read') for (const { text } of rest) this.#assign(text, true);
    this.#addStep(words, node.name ? assignments.map(({ text }) => text) : [], node.redirects, folders, context);

    if (program?.text === 'cd') {
      const [to = { text: '~', exact: true, open: false }, ...more] = rest;
      return more.length > 0 || /^[-+]/.test(to.text) ? UNKNOWN_FOLDER : folders.map((folder) => pathOf(to, folder));
    }
    const line = textsOf(words);
    const staysPut = ACTIVATES_PYTHON.test(line) || /^command -[vV] /.test(line);
    return program && !staysPut && (program.open || MAY_MOVE.test(program.text)) ? UNKNOWN_FOLDER : folders;
  }

  #assign(name: string, open: boolean): void {
    if (mayRedirectPrograms(name)) this.obscure = true;
    this.#open.set(name, open || this.#open.get(name) === true);
  }

  #addStep(
    words: Word[],
    environment: string[],
    redirections: readonly Redirection[],
    folders: Folders,
    context: Context,
  ): void {
    const targets = redirections.flatMap((redirection) => {
      if (redirection.type !== 'Redirect' || !redirection.target) return [];
      const target = wordOf(redirection.target, this.#open);
      if (/^\/dev\/(tcp|udp)\//.test(target.text)) this.obscure = true;
      const isStream = NOT_A_FILE.test(target.text) || (redirection.operator === '>&' && /^(\d|-)$/.test(target.text));
      // To zsh, `>! file` writes the file.
      return redirection.operator.includes('>') && !isStream
        ? { ...target, exact: target.exact && target.text !== '!' }
        : [];
    });
    const redirected = redirections.some(
      ({ descriptor }) => descriptor?.type !== 'FileDescriptor' || descriptor.value !== 2,
    );
    this.steps.push({ words, environment, folders, targets, redirected, ...context });
  }
}

export function isMove({ words }: Step): boolean {
  return words[0]?.text === 'cd';
}

function anyOf(...choices: Folders[]): Folders {
  const folders = [...new Set(choices.flat())];
  return folders.length > MOST_FOLDERS ? UNKNOWN_FOLDER : folders;
}
