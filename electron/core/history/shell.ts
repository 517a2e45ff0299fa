// What a shell command does, as far as its words tell. Whatever is not recognised counts as changing something.

export interface CommandTraits {
  /** `look` only reads, `check` builds or tests and can be run again, `change` cannot safely be repeated. */
  effect: 'look' | 'check' | 'change';
  /** Its output may hold a file's text, which the model may quote in an edit. */
  printsFiles: boolean;
  /** File text comes only as a search's `path:line` matches. */
  searchesOnly: boolean;
  /** Which of the project's files it is likely to rewrite. */
  rewrites: 'none' | 'named' | 'any';
}

interface Step {
  /** The program's base name and its arguments, with quoted text blanked. */
  text: string;
  piped: boolean;
  /** Its files come from `xargs`, a variable or a pattern. */
  indirect: boolean;
}

const NEUTRAL =
  /^(cd|pwd|echo|printf|true|false|:|test|\[\[?|export|set|sleep|for|done|fi|esac|exit|break|continue|read)( |$)/;
const SEARCH = /^([ef]?grep|rg|ag|git grep)( |$)/;
const PRINTER =
  /^(cat|bat|sed|head|tail|awk|nl|less|more|tac|cut|tr|sort|uniq|jq|yq|diff|column|xxd|od|strings|comm|git (diff|show|blame|cat-file)|git log .*(-p|--patch|-L)|gh pr diff)( |$)/;
const LOOK =
  /^(ls|tree|find|fd|wc|stat|file|du|df|which|type|command -v|whoami|uname|date|ps|pgrep|lsof|basename|dirname|realpath|readlink|cmp|shasum|md5sum|sha256sum|git (status|log|rev-parse|rev-list|ls-files|ls-tree|ls-remote|merge-base|describe|shortlog|check-ignore|stash list|worktree list)|gh (pr|issue|run|repo|release) (view|list|checks|status)|gh api|go (doc|list|env|version)|npm (ls|view))( |$)|^git (branch|remote|tag)( -(a|r|v|vv|l|-list|-show-current))*$|^\S+ (--version|--help)$/;
const CHECK =
  /^((go|cargo|dotnet|swift|mvn|gradle|gradlew|deno) (test|build|vet|check|clippy)|(npm|pnpm|yarn|bun|mise|make|just)( run)? (test|lint|build|typecheck|check)\S*|pytest|python3? -m (pytest|unittest)|node --test|vitest|jest|tsc|mypy|pyright|eslint|oxlint|ruff check|golangci-lint run|rspec)( |$)/;
/** Flags and forms that turn a reading program into a writing one. */
const WRITES =
  /^(sed|yq) (.* )?(-[a-zA-Z]*i|--in-place)|^awk .*inplace|^sort .*-o|^(find|fd) .*(-delete|-exec|-ok|-fprint| -[xX] )|^gh api .*(-X|--method|-[fF] |--(raw-)?field|--input)|--(fix|write|update|output)|:fix|^(vitest|jest) .*-u( |$)/;
const REWRITES_UNNAMED =
  /^git (checkout|switch|reset|restore|stash|pull|merge|rebase|apply|am|revert|cherry-pick|clean)( |$)|\b(\w*fmt|goimports|format|prettier|black|patch|generate)\b|[-:](fix|write)\b|^find .*-exec/;
const EDITS_FILES = /^(sed|perl|awk|tee|rm|mv|cp|rsync|git (mv|rm))( |$)/;
const SPARES_FILES =
  /^(git (add|commit|push|fetch|tag|branch)|gh (pr (create|edit|comment)|issue|api)|mkdir|chmod|kill)( |$)/;
const SCRIPT =
  /^(python3?|node|ruby|perl|bash|sh|zsh|ssh|docker|kubectl|find)( .*)? (-|-c|-e|-p|-exec|exec|<<\S*)( |$)|^(ssh|curl|wget) /;
const WRAPPERS =
  /^(?:(?:\w+=\S*|do|then|else|if|while|!|time|env|sudo|npx|bunx|timeout \S+|uv run|poetry run|xargs(?: -\S+)*)(?: |$))+/;

/** Only this much of one step decides what it is, which bounds the work on a huge command. */
const STEP_CHARACTERS = 400;

export function traitsOf(command: string): CommandTraits {
  const bare = withoutQuotedText(command);
  const steps = stepsOf(bare).filter(({ text }) => text !== '' && !NEUTRAL.test(text));
  const reads = ({ text }: Step): boolean =>
    (SEARCH.test(text) || PRINTER.test(text) || LOOK.test(text)) && !WRITES.test(text);
  const checks = ({ text }: Step): boolean => CHECK.test(text) && !WRITES.test(text);
  const redirects = />(?!&|>? ?\/dev\/null)/.test(bare);
  // After a pipe, a filter with no file of its own only passes on what came before it.
  const sources = steps.filter(({ text, piped }) => !piped || /[./]\w|^cat/.test(text));
  const printers = sources.filter(({ text }) => PRINTER.test(text) || SCRIPT.test(text));
  const searches = sources.some(({ text }) => SEARCH.test(text));

  let effect: CommandTraits['effect'] = 'change';
  if (!redirects && steps.every((step) => reads(step) || checks(step))) effect = steps.every(reads) ? 'look' : 'check';
  const writers = steps.filter((step) => !reads(step) && !checks(step) && !SPARES_FILES.test(step.text));
  let rewrites: CommandTraits['rewrites'] = redirects || writers.length > 0 ? 'named' : 'none';
  if (writers.some(({ text, indirect }) => REWRITES_UNNAMED.test(text) || (indirect && EDITS_FILES.test(text))))
    rewrites = 'any';
  return {
    effect,
    printsFiles: searches || printers.length > 0,
    searchesOnly: searches && printers.length === 0,
    rewrites,
  };
}

/**
 * Drops comments and blanks quoted text, but keeps the commands that double quotes would still run. A quote that is
 * never closed is taken as an apostrophe in a here-document, so that it hides nothing.
 */
function withoutQuotedText(command: string): string {
  let bare = '';
  let from = 0;
  const unclosed = new Set<string>();
  for (let at = 0; at < command.length; at++) {
    const opener = command[at] ?? '';
    if (opener === '\\') at++;
    if (opener === '#' && /^\s?$/.test(command[at - 1] ?? '')) {
      bare += command.slice(from, at);
      const lineEnd = command.indexOf('\n', at);
      from = at = lineEnd < 0 ? command.length : lineEnd;
    }
    if ((opener !== '"' && opener !== "'") || unclosed.has(opener)) continue;
    let end = at + 1;
    while (end < command.length && command[end] !== opener) end += opener === '"' && command[end] === '\\' ? 2 : 1;
    if (end >= command.length) {
      unclosed.add(opener);
      continue;
    }
    const expanded = opener === '"' ? command.slice(at + 1, end) : '';
    const substitution = expanded.search(/\$\(|`/);
    const blank = expanded.includes('$') ? '$_' : '_';
    bare += command.slice(from, at) + (substitution < 0 ? blank : expanded.slice(substitution));
    at = end;
    from = end + 1;
  }
  return (bare + command.slice(from)).replaceAll('\\\n', ' ');
}

function stepsOf(bare: string): Step[] {
  const parts = bare.replace(/\d?>&\d|[\d&]?> ?\/dev\/null/g, '').split(/(\|\||&&|[|;&\n(`])/);
  return parts.flatMap((part, index) => {
    if (index % 2 === 1) return [];
    const words = part.slice(0, STEP_CHARACTERS).replace(/[){}]/g, ' ').trim().replace(/\s+/g, ' ');
    const text = words
      .replace(WRAPPERS, '')
      .replace(/^\S*\//, '')
      .replace(/^git( (-C \S+|-c \S+|--no-pager))+/, 'git');
    // What xargs runs takes its files from the pipe.
    return {
      text: text.startsWith('#') ? '' : text,
      piped: parts[index - 1] === '|' && !words.startsWith('xargs'),
      indirect: words.startsWith('xargs') || /[*$]/.test(text),
    };
  });
}

/** The operands of its `rm`, `mv` and `cp` steps: any of them may be a folder, whose files it does not name. */
export function foldersMovedBy(command: string): string[] {
  const steps = stepsOf(command.replaceAll(/["']/g, '')).filter(({ text }) => /^(git )?(rm|mv|cp|rsync) /.test(text));
  return steps.flatMap(({ text }) => text.split(' ').slice(1)).filter((word) => !word.startsWith('-'));
}
