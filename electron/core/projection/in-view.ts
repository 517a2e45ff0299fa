// Which results, and which files, a request still shows.
import type { FileView } from '../../../shared/inspection.ts';
import { pathsOf } from '../history/action.ts';
import { type History, openingOf, type ToolCall, type Turn } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';
import type { Head } from './head.ts';
import { isStub } from './stub.ts';
import { fullPath, showsAll } from './uses.ts';

const positions = new WeakMap<Head, ReadonlySet<unknown>>();

/** Whether the head leaves this call's result out, or the client's own history already has a stub for it. */
export function isFolded(call: ToolCall, round: number, head: Head | undefined): boolean {
  if (isStub(resultOf(call).output)) return true;
  if (!head || round >= head.rounds) return false;
  const shown = positions.get(head) ?? new Set(head.messages.flatMap(({ pieces }) => pieces));
  positions.set(head, shown);
  return !shown.has(call.result?.position);
}

/** Under the names that pins go by. What shows all of a file replaces what came before it, and the rest adds to that. */
export function filesInView(history: History, head: Head | undefined, project: string | null): Map<string, FileView> {
  const files = new Map<string, FileView>();
  function note(paths: readonly string[], isShown: boolean, isWhole: boolean): void {
    const view = isShown ? 'all' : 'none';
    for (const path of paths.map((spelt) => fullPath(spelt, project)))
      files.set(path, isWhole || (files.get(path) ?? view) === view ? view : 'part');
  }
  const mentionedIn = (turns: readonly Turn[]): string[] =>
    turns.flatMap(({ entries }) =>
      entries.flatMap(({ block }) => (block.type === 'text' ? history.dialect.mentionedFilesIn(textOf(block)) : [])),
    );
  note(mentionedIn(openingOf(history)), true, true);
  for (const { index, calls, answers } of history.rounds) {
    for (const call of calls.filter((each) => each.result && !resultOf(each).failed))
      note(pathsOf(resultOf(call).action), !isFolded(call, index, head), showsAll(call));
    note(mentionedIn(answers), index >= (head?.archived ?? 0), true);
    if (head && index === head.rounds - 1) note(head.world, true, true);
  }
  return files;
}
