// What the shell may make of a word, and which variables change what a program does.
import type { CommandArgument, WordPart } from 'unbash';
import type { Word } from './words.ts';

/** Their output is a path or a revision. */
const GIVES_NO_FLAG = /^\$\((pwd|mktemp|dirname|realpath|which|git (merge-base|rev-parse)|go (env|list))\b[^|;&]*\)$/;
const FOLDER_VARIABLE = /^(HOME|PWD|TMPDIR)$/;
const STEERS_PROGRAMS =
  /^(c?d?path|IFS|HOME|ENV|SHELL|EDITOR|VISUAL|BROWSER|\w*(PATH|PAGER|FLAGS|OPTS|OPTIONS|_PROXY)|(LD|DYLD|GIT|GH|BASH|LESS|NODE|PYTHON|XDG)\w*)$/;
const HARMLESS_SETTING =
  /^((LC_[A-Z]+|LANG|TZ|TERM|COLUMNS|CI|NO_COLOR|FORCE_COLOR|CLICOLOR|CGO_ENABLED|GOOS|GOARCH|RUST_BACKTRACE|PYTHONUNBUFFERED)=|(GIT_|GH_)?PAGER=(cat)?$|NODE_ENV=test$)/;

/** `variables` tells, for those that the command has set, whether the value could be a flag. */
export function wordOf(word: CommandArgument, variables: ReadonlyMap<string, boolean>): Word {
  if (word.type === 'Assignment') return { text: word.text, exact: false, open: false };
  const parts = (word.parts ?? []).flatMap((part): readonly WordPart[] =>
    part.type === 'DoubleQuoted' ? part.parts : [part],
  );
  // Only a bare `~` or `~/` is the home folder, and zsh turns `=name` into that program's path.
  const plainStart = !/^[~=]/.test(word.value) || /^(~(\/|$)|=+$)/.test(word.text);
  const expansions = parts.filter((part) => !isLiteral(part));
  const isOpen = (part: WordPart): boolean => {
    if (part.type === 'Glob' || part.type === 'ArithmeticExpansion' || part.type === 'ProcessSubstitution')
      return false;
    if (part.type === 'BraceExpansion') return /[{,]-|\$/.test(part.text);
    const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1];
    return name === undefined ? !GIVES_NO_FLAG.test(part.text) : (variables.get(name) ?? !FOLDER_VARIABLE.test(name));
  };
  const unquoted = new Set(word.parts);
  // Inside quotes an expansion stays in its word, which is no flag if it starts as something else.
  const staysOperand = (part: WordPart): boolean =>
    !unquoted.has(part) && parts[0] !== undefined && isLiteral(parts[0]) && /^[^-]/.test(word.value);
  return {
    text: word.value,
    exact: plainStart && expansions.length === 0,
    open: expansions.some((part) => isOpen(part) && !staysOperand(part)),
  };
}

function isLiteral({ type }: WordPart): boolean {
  return type === 'Literal' || type === 'SingleQuoted' || type === 'AnsiCQuoted';
}

/** Such a variable is likely to be exported already, so a plain assignment reaches later programs. */
export function mayRedirectPrograms(name: string): boolean {
  return STEERS_PROGRAMS.test(name);
}

/** Whether a program does the same with this `NAME=value` in its environment, but for how it prints or compiles. */
export function isHarmlessSetting(setting: string): boolean {
  return HARMLESS_SETTING.test(setting);
}
