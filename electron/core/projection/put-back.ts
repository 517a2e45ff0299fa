// The client answers a repeated read with "file unchanged, see above". Where "above" has been folded, the content goes back in.
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';
import { fileText } from './excerpt.ts';
import { endOf, lacksEdit } from './file-state.ts';
import type { World } from './world.ts';

export function isStub(call: ToolCall): boolean {
  const { action } = resultOf(call);
  return action.kind === 'read' && call.result !== undefined && call.dialect.isUnchangedStub(textOf(call.result.block));
}

/** The text for a stub, given the world before its round, or undefined where the content is in view or was never seen. */
export function contentFor(stub: ToolCall, world: World, foldedRounds: number): string | undefined {
  const { action, notices } = resultOf(stub);
  if (action.kind !== 'read') return undefined;
  const state = world.files.states.get(world.files.pathOf(action.path));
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
  const vouched = lacksEdit(state) || state.doubt?.grave ? state : { ...state, doubt: undefined };
  return (
    fileText(vouched, asked, action.numbered ? stub.dialect.listing : undefined) +
    notices.filter((notice) => stub.dialect.holdsTypedText(notice) || !stub.dialect.isUnchangedStub(notice)).join('')
  );
}
