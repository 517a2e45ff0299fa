import type { Block } from '../../conversation/wire.ts';

const WRITTEN_BY_THE_CLIENT = /^(<(system-reminder|local-command-|task-notification|ide_|bash-)|\[Request interrupted)/;

/** What a person typed in a user record, or null. A slash command reads as it was typed. */
export function typedPrompt(blocks: readonly Block[]): string | null {
  const typed = blocks
    .map((block) => (block.type === 'text' ? (block.text ?? '').trim() : ''))
    .filter((text) => text !== '' && !WRITTEN_BY_THE_CLIENT.test(text))
    .map((text) => (text.startsWith('<command-') ? slashCommand(text) : text));
  return typed.join('\n') || null;
}

function slashCommand(text: string): string {
  return `${between(text, 'command-name')} ${between(text, 'command-args')}`.trim();
}

function between(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? '' : text.slice(start + tag.length + 2, end);
}
