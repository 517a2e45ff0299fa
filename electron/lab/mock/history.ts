// A history laid out as Claude Code lays it out. Newer models get notices as `system` messages, older ones as reminders.
import type { CacheLifetime } from '../../../shared/usage.ts';
import type { Block, Message } from '../../core/history/wire.ts';
import { blocksOf, isThinking } from '../../core/history/wire.ts';
import { traitsOf } from './models.ts';

export function textBlock(text: string): Block {
  return { type: 'text', text };
}

export function reminder(text: string): string {
  return `<system-reminder>\n${text}\n</system-reminder>`;
}

export function environmentNotice(project: string): string {
  return `# Environment\n - Primary working directory: ${project}\n - Platform: darwin\n - Shell: zsh`;
}

export function promptMessages(model: string, prompt: Block[], notices: readonly string[]): Message[] {
  if (!traitsOf(model).takesSystemMessages) {
    return [{ role: 'user', content: [...notices.map((notice) => textBlock(reminder(notice))), ...prompt] }];
  }
  return [{ role: 'user', content: prompt }, ...systemMessages(notices)];
}

export function resultMessages(
  model: string,
  results: Block[],
  notices: readonly string[],
  typed: readonly string[],
): Message[] {
  const interjections = typed.map((text) => `The user sent a new message while you were working:\n${text}`);
  const last = results.at(-1);
  if (traitsOf(model).takesSystemMessages) {
    const siblings = interjections.map((text) => textBlock(reminder(text)));
    return [{ role: 'user', content: [...results, ...siblings] }, ...systemMessages(notices)];
  }
  const reminders = [...interjections, ...notices].map(reminder);
  if (reminders.length === 0 || typeof last?.content !== 'string') {
    return [{ role: 'user', content: [...results, ...reminders.map(textBlock)] }];
  }
  const content = [last.content.trimEnd(), ...reminders].join('\n\n');
  return [{ role: 'user', content: results.with(-1, { ...last, content }) }];
}

function systemMessages(notices: readonly string[]): Message[] {
  return notices.length > 0 ? [{ role: 'system', content: notices.join('\n\n') }] : [];
}

export function markerFor(lifetime: CacheLifetime): Record<string, string> {
  return lifetime === '1h' ? { type: 'ephemeral', ttl: '1h' } : { type: 'ephemeral' };
}

export function withMarker(messages: readonly Message[], index: number, lifetime: CacheLifetime): Message[] {
  return messages.map((message, at) => {
    const blocks = blocksOf(message.content);
    const last = blocks.at(-1);
    if (at !== index || !last) return message;
    return { ...message, content: blocks.with(-1, { ...last, cache_control: markerFor(lifetime) }) };
  });
}

export function withoutThinking(messages: readonly Message[]): Message[] {
  return messages.map((message) =>
    message.role === 'assistant'
      ? { ...message, content: blocksOf(message.content).filter((block) => !isThinking(block)) }
      : message,
  );
}

/** The history with an instruction that is no part of it, added to the last message where that is the user's. */
export function withAside(messages: readonly Message[], text: string): Message[] {
  const last = messages.at(-1);
  if (last?.role === 'assistant') return [...messages, { role: 'user', content: text }];
  const at = messages.findLastIndex(({ role }) => role === 'user');
  return messages.map((message, index) =>
    index === at ? { ...message, content: [...blocksOf(message.content), textBlock(text)] } : message,
  );
}
