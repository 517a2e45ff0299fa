// Git, and the clients of the services that host it.
import { type Conduct, changes, guarded, looks, type Program, UNKNOWN } from './conduct.ts';
import { BRIEF_ADDRESS, search } from './utilities.ts';
import { argumentsOf, textsOf, type Word } from './words.ts';

const HARMLESS_OPTION =
  /^(--no-pager|-P|--no-optional-locks|-C .*|-c (color\.\w+=\w+|core\.(pager=cat|quote[pP]ath=\w+)))$/;
const PRINTS_TEXT = /^(diff|show|blame|cat-file|diff-tree|range-diff|stash show)( |$)/;
const LISTS =
  /^(status|log|shortlog|rev-parse|rev-list|ls-files|ls-tree|ls-remote|merge-base|describe|name-rev|cherry|check-ignore|check-attr|for-each-ref|show-ref|count-objects|version|stash list|worktree list|submodule status|remote (show|get-url)|reflog show|config (get|list|--get\S*|--list|-l))( |$)|^(remote( -v)?|reflog( -\S+)*|config( --(global|local))? \w[\w.-]*\.\w+|symbolic-ref( --short)? [^-\s]\S*)$/;
const LISTING_FLAGS =
  'a r v l n all remotes verbose list show-current contains merged no-merged points-at sort format no-color';
const CHANGES =
  /^(add|fetch|branch|tag|remote|rm|mv|restore|commit|push|pull|checkout|switch|merge|rebase|reset|stash)( |$)/;

function git(args: readonly Word[]): Conduct {
  let at = 0;
  while (args[at]?.text.startsWith('-')) {
    const option = args.slice(at, at + (/^-[Cc]$/.test(args[at]?.text ?? '') ? 2 : 1));
    if (!HARMLESS_OPTION.test(textsOf(option))) return UNKNOWN;
    at += option.length;
  }
  return guarded(subcommand)(args.slice(at));
}

function subcommand(words: readonly Word[]): Conduct {
  const line = textsOf(words);
  const [name, ...rest] = words;
  const given = argumentsOf(rest, 'S G e');
  if (given.has('output ext-diff upload-pack exec O open-files-in-pager')) return UNKNOWN;
  if (name?.text === 'grep') return search(rest);
  if (PRINTS_TEXT.test(line)) return looks('text');
  if (LISTS.test(line)) return looks(name?.text === 'log' && given.has('p u U L patch cc') ? 'text' : 'facts');
  if ((name?.text === 'branch' || name?.text === 'tag') && given.hasOnly(LISTING_FLAGS)) {
    const filters = given.has('l list contains merged no-merged points-at');
    if (filters || given.operands.length === 0) return looks();
  }
  return CHANGES.test(line) ? changes() : UNKNOWN;
}

const FORGE_LOOKS =
  /^((pr|mr|issue|run|repo|release|workflow|label) (view|list|checks|status)|search \w+|auth status)( |$)/;
const FORGE_CHANGES =
  /^((pr|mr|issue) (edit|comment|note|review|ready|reopen)|issue (create|close)|run (rerun|cancel|watch))( |$)/;
const BRIEF_QUERY = /\b(reviewThreads|reviews|comments|issue|discussion)\b/;

/** `gh` and `glab`. Any word that they do not know may be an alias or an extension. */
function forge(args: readonly Word[]): Conduct {
  const line = textsOf(args);
  if (args[0]?.text === 'api') return guarded(api)(args.slice(1));
  if (/^(pr|mr) diff( |$)/.test(line)) return looks('text');
  if (FORGE_CHANGES.test(line)) return changes();
  if (!FORGE_LOOKS.test(line)) return UNKNOWN;
  const given = argumentsOf(args, 'json q jq R repo t template');
  if (given.has('w web')) return changes();
  const fields = given.valuesOf('json');
  const hasWords = fields.length === 0 || fields.some((list) => /body|comments|reviews/i.test(list));
  const output = fields.length > 0 && !given.has('q jq t template') ? 'data' : 'unknown';
  return { ...looks(output), fetchesBrief: hasWords && /^(pr|mr|issue) view( |$)/.test(line) };
}

function api(args: readonly Word[]): Conduct {
  const given = argumentsOf(args, 'X method f F field raw-field H header q jq t template input');
  const address = given.operands[0]?.text ?? '';
  const fields = given.valuesOf('f F field raw-field');
  const isQuery =
    address === 'graphql' &&
    fields.some((field) => /^query=\s*(query\b|\{)/.test(field)) &&
    !fields.some((field) => /\bmutation\b/.test(field));
  const method = given.valuesOf('X method').at(-1) ?? (fields.length === 0 || isQuery ? 'GET' : 'POST');
  if (method.toUpperCase() !== 'GET' || given.has('input')) return UNKNOWN;
  const mayBeFile = given.has('H header q jq t template') || /contents|blobs|readme|raw|assets|^http/.test(address);
  const fetchesBrief = isQuery ? fields.some((field) => BRIEF_QUERY.test(field)) : BRIEF_ADDRESS.test(address);
  return { ...looks(mayBeFile ? 'unknown' : 'data'), fetchesBrief };
}

export const VERSION_CONTROL: [string, Program][] = [
  ['git', git],
  ['gh', forge],
  ['glab', forge],
];
