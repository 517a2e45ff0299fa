import { promptIn } from '../dialect/notices.ts';
import type { Block } from '../../../core/history/wire.ts';

/** What a person typed in a user record, or null. A slash command reads as it was typed, also with no arguments. */
export function typedPrompt(blocks: readonly Block[]): string | null {
  const typed = blocks.flatMap(({ type, text = '' }) =>
    type === 'text' ? (promptIn(text) ?? commandIn(text) ?? []) : [],
  );
  return typed.join('\n') || null;
}

function commandIn(text: string): string | undefined {
  return text.startsWith('<command-') ? /<command-name>([^<]+)/.exec(text)?.[1] : undefined;
}
