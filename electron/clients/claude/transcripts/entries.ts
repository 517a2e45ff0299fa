// One transcript record, reduced to what it adds to a conversation. No field of a record is trusted to have its usual type.
import { NO_USAGE, type Usage } from '../../../../shared/usage.ts';
import { type Block, isRecord } from '../../../core/history/wire.ts';
import type { ReplySummary } from '../../../core/engine/ports.ts';
import { billedUsage } from '../wire/reported-usage.ts';

export type Bill = Pick<ReplySummary, 'extraUsage' | 'priceFactor' | 'webSearches'> & { usage: Usage };

export type Entry =
  | { kind: 'user'; blocks: Block[]; isMeta: boolean; isSummary: boolean }
  | { kind: 'notice'; text: string; role: 'user' | 'system'; rendered: boolean }
  | { kind: 'reply'; id: string; requestId: string; recordId: string; model: string; blocks: Block[]; bill: Bill }
  | { kind: 'compacted' };

type Fields = Record<string, unknown>;

/** Undefined for bookkeeping, and for whatever else never reaches the model. */
export function entryOf(record: Fields): Entry | undefined {
  if (record.type === 'system') return record.subtype === 'compact_boundary' ? { kind: 'compacted' } : undefined;
  if (record.type === 'attachment') return noticeOf(record);
  if (!isRecord(record.message)) return undefined;
  if (record.type === 'assistant') return replyOf(record.message, record);
  if (record.type !== 'user') return undefined;
  return {
    kind: 'user',
    blocks: blocksIn(record.message.content).filter((block) => USER_BLOCKS.has(block.type)),
    isMeta: record.isMeta === true,
    isSummary: record.isCompactSummary === true,
  };
}

export function stringOr<Fallback>(value: unknown, fallback: Fallback): string | Fallback {
  return typeof value === 'string' && value !== '' ? value : fallback;
}

const USER_BLOCKS = new Set(['text', 'tool_result', 'image', 'document']);

/** The client writes its own error messages as replies of this model. No API call made them. */
const CLIENT_MADE = '<synthetic>';

/** Relays leave ids out, which are then empty here, and some tools write the usage beside the message. */
function replyOf(message: Fields, record: Fields): Entry | undefined {
  const model = stringOr(message.model, stringOr(record.model, 'unknown'));
  if (model === CLIENT_MADE) return undefined;
  const ids = {
    id: stringOr(message.id, ''),
    requestId: stringOr(record.requestId, ''),
    recordId: stringOr(record.uuid, ''),
  };
  const { usage, ...extras } = billedUsage([message.usage, record.usage].find(isRecord), model);
  const blocks = blocksIn(message.content).filter((block) => block.type !== 'tool_result');
  return { kind: 'reply', ...ids, model, blocks, bill: { usage: usage ?? NO_USAGE, ...extras } };
}

function blocksIn(content: unknown): Block[] {
  const items: unknown[] = Array.isArray(content) ? content : [{ type: 'text', text: content }];
  return items.flatMap((item) => (isRecord(item) ? (wellFormed(item) ?? []) : []));
}

function wellFormed({ cache_control: _marker, ...fields }: Fields): Block | undefined {
  const { type, text, id, name, input, tool_use_id, content } = fields;
  switch (type) {
    case 'text':
      return typeof text === 'string' && text.trim() ? { type, text } : undefined;
    case 'thinking':
      return { type, thinking: stringOr(fields.thinking, ''), signature: stringOr(fields.signature, '') };
    case 'redacted_thinking':
      return { type, data: stringOr(fields.data, '') };
    case 'tool_use':
      if (typeof id !== 'string' || typeof name !== 'string') return undefined;
      return { type, id, name, input: isRecord(input) ? input : {} };
    case 'tool_result':
      if (typeof tool_use_id !== 'string') return undefined;
      return { ...fields, type, tool_use_id, content: typeof content === 'string' ? content : blocksIn(content) };
    default:
      return typeof type === 'string' ? { ...fields, type } : undefined;
  }
}

function noticeOf({ attachment, rendered, renderedRole }: Fields): Entry | undefined {
  if (Array.isArray(rendered)) {
    const parts = rendered.flatMap((part: unknown) => (isRecord(part) ? blocksIn(part.content) : []));
    const text = parts.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
    if (!text) return undefined;
    return { kind: 'notice', text, role: renderedRole === 'system' ? 'system' : 'user', rendered: true };
  }
  if (!isRecord(attachment) || !isSent(stringOr(attachment.type, ''))) return undefined;
  // Older clients store the facts and not the wording. As JSON, they are about the size of the reminder that was sent.
  const body =
    attachment.type === 'queued_command' && typeof attachment.prompt === 'string'
      ? `The user sent a new message while you were working:\n${attachment.prompt}`
      : JSON.stringify(attachment);
  return { kind: 'notice', text: `<system-reminder>\n${body}\n</system-reminder>`, role: 'user', rendered: false };
}

function isSent(attachmentType: string): boolean {
  if (attachmentType.startsWith('hook_')) return attachmentType === 'hook_additional_context';
  return attachmentType !== 'prompt_snapshot';
}
