// Takes a command line apart into the programs that it may run.
import { type Command, forEachChild, type Pipeline, parse, type Redirection, type SyntaxNode } from 'unbash';
import { mayRedirectPrograms, wordOf } from './expansions.ts';
import { type Word } from './words.ts';

export interface Step {
  /** The program and its arguments. None for a bare redirection or assignment. */
  words: Word[];
  /** Variables that are set for it alone, as `NAME=value`. */
  environment: string[];
  /** One of its redirections writes a file. */
  writesFile: boolean;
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
  /** Each step runs once, in order, in one shell, and only if those before it worked or feed it. */
  straight: boolean;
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
const MOST_DEPTH = 40;

/** Where a substitution or a here-document may open. */
const OPENING = /[$<>]\(|\$\{|<</g;
const NOT_A_FILE = /^\/dev\/(null|stdout|stderr|fd\/[12])$/;

export function scriptOf(command: string): Script {
  const { length } = command;
  const isHuge = length > MOST_CHARACTERS || (command.match(OPENING)?.length ?? 0) * length > MOST_SCANNED;
  if (isHuge) return { steps: [], obscure: true, straight: false };
  const reader = new StepReader();
  reader.read(parse(command), { piped: false, substituted: false });
  return { steps: reader.steps, obscure: reader.obscure, straight: reader.straight };
}

class StepReader {
  readonly steps: Step[] = [];
  obscure = false;
  straight = true;
  /** Variables that this command has set, and whether any value of theirs could be a flag. */
  readonly #open = new Map<string, boolean>();
  #depth = 0;
  #words = 0;

  read(node: SyntaxNode, context: Context): void {
    if (this.#depth >= MOST_DEPTH || this.#words > MOST_WORDS) return this.#giveUp();
    this.#depth++;
    this.#readNode(node, context);
    this.#depth--;
  }

  #readNode(node: SyntaxNode, context: Context): void {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.commands.length > 1) this.straight = false;
        if (node.type === 'Script' && node.errors?.length) this.#giveUp();
        break;
      case 'Statement':
        if (node.background) this.#giveUp();
        break;
      case 'AndOr':
        if (node.operators.includes('||')) this.straight = false;
        break;
      case 'Pipeline':
        return this.#readPipeline(node, context);
      case 'Command':
        return this.#readCommand(node, context);
      case 'Redirected':
        this.#addStep([], [], node.redirects, context);
        break;
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        return node.script ? this.read(node.script, { piped: false, substituted: true }) : this.#giveUp();
      case 'For':
        this.#assign(node.name.value, node.wordlist?.some((word) => wordOf(word, this.#open).open) ?? true);
        this.straight = false;
        break;
      case 'Subshell':
      case 'If':
      case 'While':
      case 'Case':
      case 'ArithmeticFor':
      case 'TestCommand':
      case 'ArithmeticCommand':
        this.straight = false;
        break;
      // A function can take any program's name. The last two are how zsh's ways to run code in a word look to Bash.
      case 'Function':
      case 'Coproc':
      case 'Select':
      case 'ExtendedGlob':
      case 'Unknown':
        return this.#giveUp();
      default:
    }
    forEachChild(node, (child) => this.read(child, context));
  }

  #giveUp(): void {
    this.obscure = true;
  }

  #readPipeline({ commands, prefixes }: Pipeline, context: Context): void {
    if (prefixes.length > 0) this.straight = false;
    commands.forEach((command, index) => this.read(command, { ...context, piped: context.piped || index > 0 }));
  }

  #readCommand(node: Command, context: Context): void {
    forEachChild(node, (child) => this.read(child, context));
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
    this.#addStep(words, node.name ? assignments.map(({ text }) => text) : [], node.redirects, context);
  }

  #assign(name: string, open: boolean): void {
    if (mayRedirectPrograms(name)) this.#giveUp();
    this.#open.set(name, open || this.#open.get(name) === true);
  }

  #addStep(words: Word[], environment: string[], redirections: readonly Redirection[], context: Context): void {
    const writes = redirections.filter((redirection) => {
      if (redirection.type !== 'Redirect' || !redirection.target) return false;
      const { text } = wordOf(redirection.target, this.#open);
      if (/^\/dev\/(tcp|udp)\//.test(text)) this.#giveUp();
      const isStream = NOT_A_FILE.test(text) || (redirection.operator === '>&' && /^(\d|-)$/.test(text));
      return redirection.operator.includes('>') && !isStream;
    });
    const redirected = redirections.some(
      ({ descriptor }) => descriptor?.type !== 'FileDescriptor' || descriptor.value !== 2,
    );
    this.steps.push({ words, environment, writesFile: writes.length > 0, redirected, ...context });
  }
}
