// What each round shows of a subject: a file, or the answer to a question such as a command.
import { posix } from 'node:path';
import { isWholeFile, linesShownBy, pathsOf, questionOf } from '../history/action.ts';
import type { Entry, History, Round, ToolCall } from '../history/history.ts';
import { promptedAfter } from '../history/prompts.ts';
import { resultOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';
import { sortRound } from './fold.ts';
import type { FoldRules } from './rules.ts';

export interface Use {
  /** A file's absolute path, or a question. */
  subject: string;
  /** A `brief` is what the user pointed at, a memory file or the task list. A `failure` is a command's. */
  kind: 'file' | 'output' | 'failure' | 'report' | 'brief';
  round: number;
  /** The block that shows it, and the tokens that keeping it in view adds to a checkpoint. */
  entry: Entry;
  tokens: number;
  /** It shows all of its subject, so that earlier uses add nothing. */
  isWhole: boolean;
}

const DOCUMENT = /\.(md|mdx|txt|rst|adoc)$/i;

/** One name for a file however its path is spelt. macOS reaches /tmp, /var and /etc through /private too. */
export function fullPath(spelt: string, project: string | null): string {
  const path = /^[/~]/.test(spelt) ? posix.normalize(spelt) : posix.join(project ?? '', spelt);
  return path.replace(/^\/private(?=\/(tmp|var|etc)\/)/, '');
}

/** The files that a call shows or changes, or else its question. */
export function subjectsOf(call: ToolCall, project: string | null): string[] {
  const { action, failed } = resultOf(call);
  const paths = failed ? [] : pathsOf(action);
  if (paths.length > 0) return paths.map((path) => fullPath(path, project));
  return [action.kind === 'tasks' && action.isWholeList ? 'the task list' : questionOf(call)];
}

/** People leave the extension off a name such as `v2-plan.md`. A name that is a plain word needs it. */
function spokenName(path: string): string {
  const { name, base } = posix.parse(path);
  return /\w[-_]\w/.test(name) ? name : base;
}

function kindOf(call: ToolCall, prompt: string): Use['kind'] {
  const { action, failed } = resultOf(call);
  if (failed) return action.kind === 'command' ? 'failure' : 'output';
  const shown = linesShownBy(action)?.path;
  const isBrief =
    shown === undefined
      ? ('fetchesBrief' in action && action.fetchesBrief) ||
        (action.kind === 'tasks' && action.isWholeList) ||
        (action.kind === 'fetch' && action.address !== undefined && prompt.includes(action.address))
      : call.dialect.isMemoryFile(shown) || (DOCUMENT.test(shown) && prompt.includes(spokenName(shown)));
  if (isBrief) return 'brief';
  if (action.kind === 'subagent') return 'report';
  return pathsOf(action).length > 0 ? 'file' : 'output';
}

export function showsAll(call: ToolCall): boolean {
  const { action, output, failed } = resultOf(call);
  if (failed) return true;
  if (action.kind === 'change') return action.files.every(({ text }) => text !== undefined);
  const lines = linesShownBy(action);
  return !lines || (isWholeFile(lines) && !call.dialect.saysUnchanged(output));
}

const known = new WeakMap<Round, { key: string; uses: Use[] }>();

export function usesIn(round: Round, history: History, rules: FoldRules): readonly Use[] {
  const before = known.get(round);
  if (before?.key === rules.key) return before.uses;
  const { foldable, tokens, tokensInRecord } = sortRound(round, rules);
  // Keeping one block keeps its round out of the record, which costs something too.
  const inPlace = tokensInRecord === undefined ? 0 : Math.max(1, tokens - tokensInRecord) / round.calls.length;
  const { prompt = '' } = promptedAfter(history, round.index);
  const ofCalls = round.calls.flatMap((call) => {
    const entry = call.result;
    if (!entry) return [];
    const use = { kind: kindOf(call, prompt), round: round.index, entry, isWhole: showsAll(call) };
    const cost = (foldable.get(entry)?.gain ?? 0) + inPlace;
    // An image is few tokens and many bytes, so all count as one subject, of which only the newest stays.
    const subjects = resultOf(call).textOnly ? subjectsOf(call, rules.project) : ['the newest image'];
    return subjects.map((subject): Use => ({ ...use, subject, tokens: cost }));
  });
  const ofNotices = [...foldable].flatMap(([entry, { call, gain }]): Use[] => {
    if (call) return [];
    const kind = rules.dialect.enclosuresIn(textOf(entry.block)).some(({ isReport }) => isReport) ? 'report' : 'output';
    return [{ subject: entry.anchor, kind, round: round.index, entry, tokens: gain, isWhole: true }];
  });
  const uses = [...ofCalls, ...ofNotices];
  known.set(round, { key: rules.key, uses });
  return uses;
}
