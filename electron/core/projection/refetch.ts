// Tells when the agent has fetched again something that a checkpoint left out, so that it is counted and then stays in view.
import { type FileLines, linesShownBy } from '../history/action.ts';
import type { History, ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';
import type { Head } from './head.ts';
import { isFolded } from './in-view.ts';
import type { FoldRules } from './rules.ts';
import { textFileOf } from './saved.ts';
import { isStub } from './stub.ts';
import { fullPath, subjectsOf } from './uses.ts';

export interface Refetch {
  call: ToolCall;
  subject: string;
}

/** A shorter output is never folded, or comes again by chance. */
const LEAST_CHARACTERS = 200;

function overlap(a: FileLines, b: FileLines): boolean {
  return a.first <= (b.last ?? Infinity) && b.first <= (a.last ?? Infinity);
}

/** Among the newest round's calls. `head` is the checkpoint under which the agent made them. */
export function refetchesIn(
  history: History,
  head: Head | undefined,
  { folder, project }: Pick<FoldRules, 'folder' | 'project'>,
): Refetch[] {
  const folders = [folder, head?.savedPath?.replace(/[^/]*$/, '') ?? folder];

  /** Whether the earlier call showed what this one does: the same output, or some of the same lines of a file. */
  function showsSame(call: ToolCall, earlier: ToolCall): boolean {
    const [now, then] = [resultOf(call), resultOf(earlier)];
    if (now.output === then.output) return true;
    if (call.result && isStub(then.output) && then.output.includes(textFileOf(call.result).name)) return true;
    const [lines, before] = [linesShownBy(now.action), linesShownBy(then.action)];
    if (!lines || !before || then.failed) return false;
    return overlap(lines, before) && fullPath(lines.path, project) === fullPath(before.path, project);
  }

  function isRefetch(call: ToolCall, subject: string): boolean {
    const { action, output } = resultOf(call);
    if (action.kind === 'change') return false;
    if (folders.some((each) => textOf(call.use.block).includes(each))) return true;
    if (head?.world.includes(subject) || (output.length < LEAST_CHARACTERS && action.kind !== 'read')) return false;
    // Past the horizon, a direct client would have had to fetch it again too.
    for (let index = history.rounds.length - 2; index >= (head?.archived ?? 0); index--) {
      const earlier = history.rounds[index]?.calls.findLast((each) => showsSame(call, each));
      if (earlier) return isFolded(earlier, index, head);
    }
    return false;
  }

  return (history.rounds.at(-1)?.calls ?? []).flatMap((call) => {
    const [subject = ''] = subjectsOf(call, project);
    return isRefetch(call, subject) ? { call, subject } : [];
  });
}
