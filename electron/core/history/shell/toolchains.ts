// Compilers, linters, test runners and the tools that run a project's scripts.
import { type Conduct, changes, each, guarded, looks, type Program, UNKNOWN } from './conduct.ts';
import { textsOf, type Word } from './words.ts';

/** A script's name is all that is known of it, so every part of the name must be one that only checks. */
const CHECKING_TASK =
  /^(test|tests|lint|build|typecheck|type-check|check|vet|compile)([:_-](unit|ci|all|fast|quick|types|coverage|check|race))*$/;
/** Flags that make a check rewrite what it checks, publish something, run another program, or never end. */
const DOES_MORE =
  /^(-[uwi]|--?[\w-]*(fix|write|update|bless|accept|record|apply|install|init|watch|deploy|publish|push|upload|exec|suppress|noqa|output|junit|profile)[\w-]*(=.*)?)$/i;
/** Flags that ask for each test by name, or pick the tests. */
const ASKS_FOR_DETAIL =
  /^(-(v+|[a-z]*v|[kstgmr]\w?|run|list|json|bench)|--?(test\.v|verbos|report|format|tap|log|list|collect|filter|grep|test-?name|test-reporter|durations|nocapture|show|print|debug|info)[\w-]*)(=|:|$)/i;

function check(args: readonly Word[]): Conduct {
  const flags = args.map(({ text }) => text);
  if (flags.some((flag) => DOES_MORE.test(flag))) return UNKNOWN;
  // These print a configuration, a program's source or a list.
  if (flags.some((flag) => /^--?(show-?config|print-config|diff|list)/i.test(flag)))
    return { effect: 'check', output: 'text' };
  return { effect: 'check', output: flags.some((flag) => ASKS_FOR_DETAIL.test(flag)) ? 'detailed-log' : 'log' };
}

const lookup: Program = (args) => (args.some(({ text }) => DOES_MORE.test(text)) ? UNKNOWN : looks('unknown'));
const installation: Program = () => changes('detailed-log');

/** The first row whose pattern fits the arguments decides. */
function byArguments(...rows: [RegExp, Program][]): Program {
  return guarded((args) => rows.find(([pattern]) => pattern.test(textsOf(args)))?.[1](args) ?? UNKNOWN);
}

/** For `make` and its like, where each operand is one more task, and a flag can name another file of tasks. */
const tasks: Program = (args) => {
  const names = args.filter(
    ({ text }) => !/^(-[sqkBv]|-j\d*|--(quiet|silent|verbose|offline|no-daemon|info))$/.test(text),
  );
  return names.length > 0 && names.every(({ text }) => CHECKING_TASK.test(text)) ? check(args) : UNKNOWN;
};

/** For `npm` and its like, where what follows the script's name goes to the script. */
const script: Program = (args) => {
  const [name, ...rest] = args.filter(({ text }) => !/^(run|run-script|--|-s|--silent)$/.test(text));
  const harmless = rest.every(({ text }, index) => /^-|[/.]/.test(text) || rest[index - 1]?.text.startsWith('-'));
  return CHECKING_TASK.test(name?.text ?? '') && harmless ? check(args) : UNKNOWN;
};

const ANYTHING = /^/;

/** Programs that a project installs for itself, and so may run from a folder of its own or through `npx`. */
export const PROJECT_TOOLS: [string, Program][] = [
  ...each('pytest jest mocha rspec phpunit bats', guarded(check)),
  ...each('tsc eslint oxlint mypy pyright shellcheck flake8 staticcheck', guarded(check)),
  ...each('gradle gradlew mvn mvnw', guarded(tasks)),
  ...each('python python3', byArguments([/^-m (pytest|unittest|mypy)( |$)/, check])),
  ['vitest', byArguments([/^(?!init|watch|dev|list)/, check])],
  ['ruff', byArguments([/^format .*--(check|diff)\b/, check], [/^check( |$)/, check])],
  ['biome', byArguments([/^(check|lint|format|ci)( |$)/, check])],
  ...each('prettier black', byArguments([/(^| )--check( |$)/, check])),
  ['golangci-lint', byArguments([/^run( |$)/, check])],
];

export const TOOLCHAINS: [string, Program][] = [
  ...each('make just', guarded(tasks)),
  ...each(
    'npm pnpm yarn bun',
    byArguments(
      [/^(ls|list|view|outdated|why)( |$)/, lookup],
      [/^(install|ci|i|add)( |$)/, installation],
      [ANYTHING, script],
    ),
  ),
  ['mise', byArguments([/^run /, (args) => tasks(args.slice(1))])],
  ['node', byArguments([/^--test( |$)/, check])],
  ['gofmt', byArguments([/^-[ld]( -[lds])*( [^-\s]\S*)*$/, () => looks('text')])],
  ['go', byArguments([/^(doc|list|env|version)( (?!-mod)\S+)*$/, lookup], [/^(vet|test|build)( |$)/, check])],
  ...each('cargo dotnet swift deno', byArguments([/^(test|build|check|clippy|lint)( (?![-/]t(arget)?:)\S+)*$/, check])),
  ...each('pip pip3', byArguments([/^(list|show|freeze)( |$)/, lookup], [/^install /, installation])),
];
