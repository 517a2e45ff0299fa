import type { Block } from '../../core/history/wire.ts';

export interface PromptSpan {
  text: string;
  /** How many prompts came before it. */
  index: number;
  /** The index of its first call. */
  start: number;
  calls: number;
}

/** The prompts whose last call handed the turn back. One that was interrupted or is still running has no true length. */
export function finishedPrompts(calls: readonly { prompt: string | null; reply: Block[] }[]): PromptSpan[] {
  const starts = calls.flatMap(({ prompt }, start) => (prompt === null ? [] : [{ text: prompt, start }]));
  return starts
    .map((prompt, index) => ({ ...prompt, index, calls: (starts[index + 1]?.start ?? calls.length) - prompt.start }))
    .filter((span) => calls[span.start + span.calls - 1]?.reply.every(({ type }) => type !== 'tool_use'));
}
