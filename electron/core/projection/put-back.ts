// Some clients answer a repeated read with "unchanged, see above". Where "above" is out of view, the content goes back in.
import { isDeepStrictEqual } from 'node:util';
import type { Round, ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';

export function isUnchangedAnswer(call: ToolCall): boolean {
  return (
    call.result !== undefined && call.dialect.saysUnchanged(textOf(call.result.block)) && call.action.kind === 'read'
  );
}

/** The text to send for such an answer. Undefined where the read that it points to is still in view, or is not found. */
export function putBack(
  answer: ToolCall,
  earlier: readonly Round[],
  isHidden: (call: ToolCall, round: number) => boolean,
): string | undefined {
  const { dialect, action } = answer;
  const isSameRead = (call: ToolCall): boolean =>
    isDeepStrictEqual(call.action, action) && !resultOf(call).failed && !isUnchangedAnswer(call);
  const round = earlier.findLast(({ calls }) => calls.some(isSameRead));
  const read = round?.calls.findLast(isSameRead);
  if (!round || !read || !isHidden(read, round.index)) return undefined;
  const notices = resultOf(answer).notices.filter(
    (notice) => dialect.holdsTypedText(notice) || !dialect.saysUnchanged(notice),
  );
  return resultOf(read).output + notices.join('');
}
