// Which results a request still shows.
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import type { Head } from './head.ts';
import { isStub } from './stub.ts';

const positions = new WeakMap<Head, ReadonlySet<unknown>>();

/** Whether the head leaves this call's result out, or the client's own history already has a stub for it. */
export function isFolded(call: ToolCall, round: number, head: Head | undefined): boolean {
  if (isStub(resultOf(call).output)) return true;
  if (!head || round >= head.rounds) return false;
  const shown = positions.get(head) ?? new Set(head.messages.flatMap(({ pieces }) => pieces));
  positions.set(head, shown);
  return !shown.has(call.result?.position);
}
