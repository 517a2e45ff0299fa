// What the mod needs of a checkpoint, and how to tell afterwards that the client has taken it.
import type { Draft } from '../../../core/engine/draft.ts';
import { blocksOf, type Message, textOf } from '../../../core/history/wire.ts';
import { EXPLANATION } from '../../../core/projection/head.ts';
import { isStub } from '../../../core/projection/stub.ts';
import type { Stubs } from './plugin/hooks/protocol.ts';

/** A row of Plateau's own would be listed by `/rewind` as if the user had typed it, so the last stub explains them all. */
export function stubsOf({ layout }: Draft): Stubs {
  const pieces = layout.checkpoint?.head?.messages.flatMap((message) => message.pieces) ?? [];
  const results = pieces.flatMap((piece) => (typeof piece === 'object' && piece.type === 'tool_result' ? piece : []));
  return Object.fromEntries(
    results.map((result) => [
      result.tool_use_id,
      textOf(result) + (result === results.at(-1) ? `\n[${EXPLANATION}]` : ''),
    ]),
  );
}

export function holdsStubFor(messages: readonly Message[], callId: string): boolean {
  return messages.some(({ content }) =>
    blocksOf(content).some((block) => block.tool_use_id === callId && isStub(textOf(block))),
  );
}
