// Finds what a step does, through whatever wraps the program. A program that no table names is unknown.
import { type Conduct, changes, each, guarded, looks, type Program, UNKNOWN } from './conduct.ts';
import { isHarmlessSetting } from './expansions.ts';
import { VERSION_CONTROL } from './git.ts';
import type { Step } from './steps.ts';
import { PROJECT_TOOLS, TOOLCHAINS } from './toolchains.ts';
import { UTILITIES } from './utilities.ts';
import { SOME_PATHS, textsOf, type Word } from './words.ts';

/** Anywhere else, a program with a familiar name may be any script. */
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/bin\//;
const PROJECT_FOLDER = /^(.*\/)?(node_modules\/\.bin|\.?venv\/bin|vendor\/bin)\/|^\.\/(?=(gradlew|mvnw)$)/;
/** They are given code, or a command for somewhere else, and are often used to print a file. */
const RUNS_CODE = /^(python3?|node|ruby|perl|bash|sh|zsh|docker|kubectl)( .*)? (-|-c|-e|-p|exec)( |$)|^(ssh|wget) /s;
const ACTIVATES_PYTHON = /^(source|\.) \S*\/bin\/activate$/;
const LONGEST_WRAPPING = 8;

export function conductOf({ words, environment }: Step): Conduct {
  if (words.length === 0) return looks();
  const conduct = words.filter(({ text }) => WRAPPERS.has(text)).length > LONGEST_WRAPPING ? UNKNOWN : run(words);
  if (conduct === UNKNOWN && RUNS_CODE.test(textsOf(words.slice(0, 12)).slice(0, 400))) return changes('text');
  return environment.every(isHarmlessSetting) ? conduct : { ...conduct, effect: 'change' };
}

function run(words: readonly Word[]): Conduct {
  const [program, ...args] = words;
  if (!program?.exact) return UNKNOWN;
  if (ACTIVATES_PYTHON.test(textsOf(words))) return { effect: 'check', output: 'facts' };
  if (PROJECT_FOLDER.test(program.text))
    return runTool([{ ...program, text: program.text.replace(PROJECT_FOLDER, '') }, ...args]);
  const name = program.text.replace(SYSTEM_FOLDER, '');
  const runner = RUNNERS.find((prefix) => textsOf(words.slice(0, prefix.length)) === prefix.join(' '));
  if (runner) return runTool(words.slice(runner.length));
  const known = WRAPPERS.get(name) ?? PROGRAMS.get(name);
  return known && textsOf(args) === '--version' ? looks() : (known?.(args) ?? UNKNOWN);
}

/** They fetch and run a package of any name, so only a project's own tools are known behind them. */
const RUNNERS = ['npx', 'bunx', 'pnpm exec', 'uv run', 'poetry run', 'bundle exec'].map((line) => line.split(' '));

function runTool([tool, ...args]: readonly Word[]): Conduct {
  return (tool?.exact ? TOOLS.get(tool.text)?.(args) : undefined) ?? UNKNOWN;
}

/** Runs the command that follows its own arguments, which `ownArgument` matches one by one. */
function wrapper(ownArgument: RegExp, then: Program = run): Program {
  return (args) => {
    const start = args.findIndex(({ text, exact }) => !exact || !ownArgument.test(text));
    return start < 0 ? UNKNOWN : then(args.slice(start));
  };
}

function env(args: readonly Word[]): Conduct {
  const start = args.findIndex(({ text }) => !isHarmlessSetting(text));
  return start < 0 ? looks() : run(args.slice(start));
}

/** What it is fed becomes arguments, and could be flags. */
function xargs(words: readonly Word[]): Conduct {
  const fed = { ...SOME_PATHS, open: true };
  return run([...words.map((word) => (word.text.includes('{}') ? fed : word)), fed]);
}

function find(args: readonly Word[]): Conduct {
  const start = args.findIndex(({ text }) => /^-(delete|exec|ok|fprint|fls)/.test(text));
  if (start < 0) return looks();
  const end = args.findIndex(({ text }, index) => index > start && /^[;+]$/.test(text));
  if (args[start]?.text !== '-exec' || end !== args.length - 1) return UNKNOWN;
  const conduct = run(args.slice(start + 1, end).map((word) => (word.text.includes('{}') ? SOME_PATHS : word)));
  return conduct.effect === 'look' ? conduct : UNKNOWN;
}

const WRAPPERS = new Map<string, Program>([
  ...each('timeout gtimeout', wrapper(/^(\d[\d.]*[smh]?|-k|--foreground)$/)),
  ['time', wrapper(/^-[plv]$/)],
  ['nice', wrapper(/^(-n|-?\d+)$/)],
  ['env', env],
  ['command', (args) => (/^-[vV]$/.test(args[0]?.text ?? '') ? looks() : run(args))],
  ['xargs', wrapper(/^(-[0rt]|-[nPL]\d*|\d+|-I|(-I)?\{\})$/, xargs)],
  ['find', guarded(find)],
]);
const TOOLS = new Map(PROJECT_TOOLS);
const PROGRAMS = new Map([...UTILITIES, ...VERSION_CONTROL, ...TOOLCHAINS, ...PROJECT_TOOLS]);
