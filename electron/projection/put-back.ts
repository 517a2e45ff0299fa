// The client answers a repeated read with "file unchanged, see above". Where "above" has been folded, the content goes back in.
import type { Call, History } from '../conversation/history.ts';
import { isUnchangedStub } from '../conversation/notices.ts';
import { outcomeOf } from '../conversation/outcome.ts';
import { textOf } from '../conversation/wire.ts';
import { fileText } from './excerpt.ts';
import { endOf } from './file-state.ts';
import { World } from './world.ts';

export function isStub(call: Call): boolean {
  const { action } = outcomeOf(call);
  return action.kind === 'read' && call.result !== undefined && isUnchangedStub(textOf(call.result.block));
}

/** The text for a stub in this round, or undefined where the content is in view or was never seen. */
export function contentFor(
  stub: Call,
  round: number,
  history: History,
  foldedRounds: number,
  directory: string | null,
): string | undefined {
  const { action, notices } = outcomeOf(stub);
  if (action.kind !== 'read') return undefined;
  // Stubs are rare, and a world of its own keeps the shared one where the next checkpoint needs it.
  const world = new World(directory);
  world.advance(history, round);
  const state = world.files.get(world.pathOf(action.path));
  const first = action.offset || 1;
  const end = first + (action.limit ?? Number.POSITIVE_INFINITY);
  const asked = new Set<number>();
  let folded = false;
  for (const run of state?.runs ?? []) {
    for (let number = Math.max(first, run.first); number < Math.min(end, endOf(run)); number++) {
      asked.add(number);
      folded ||= (run.lines[number - run.first]?.round ?? 0) < foldedRounds;
    }
  }
  if (!state || !folded) return undefined;
  // The client has just vouched for the file, which settles any doubt but that of a misplaced edit.
  const vouched = state.doubt === 'unplaced-edit' ? state : { ...state, doubt: undefined };
  return fileText(vouched, asked, action.numbered) + notices.filter((notice) => !isUnchangedStub(notice)).join('');
}
