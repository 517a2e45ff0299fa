import { promptIn } from '../dialect/notices.ts';
import type { Block } from '../../../core/history/wire.ts';

export interface PromptSpan {
  text: string;
  /** How many prompts came before it. */
  index: number;
  /** The index of its first call. */
  start: number;
  calls: number;
}

/** What a person typed in a user record, or null. A slash command reads as it was typed, also with no arguments. */
export function typedPrompt(blocks: readonly Block[]): string | null {
  const typed = blocks.flatMap(({ type, text = '' }) =>
    type === 'text' ? (promptIn(text) ?? commandIn(text) ?? []) : [],
  );
  return typed.join('\n') || null;
}

/** The prompts whose last call handed the turn back. One that was interrupted or is still running has no true length. */
export function finishedPrompts(calls: readonly { prompt: string | null; reply: Block[] }[]): PromptSpan[] {
  const starts = calls.flatMap(({ prompt }, start) => (prompt === null ? [] : [{ text: prompt, start }]));
  return starts
    .map((prompt, index) => ({ ...prompt, index, calls: (starts[index + 1]?.start ?? calls.length) - prompt.start }))
    .filter((span) => calls[span.start + span.calls - 1]?.reply.every(({ type }) => type !== 'tool_use'));
}

function commandIn(text: string): string | undefined {
  return text.startsWith('<command-') ? /<command-name>([^<]+)/.exec(text)?.[1] : undefined;
}
