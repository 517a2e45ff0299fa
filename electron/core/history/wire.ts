// The parts of the Messages API's format that Plateau reads. Anything else is carried along unread.

export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
  signature?: string;
  data?: string;
  [field: string]: unknown;
}

export type Role = 'user' | 'assistant' | 'system';

export interface Message {
  role: Role;
  content: string | Block[];
  [field: string]: unknown;
}

export function blocksOf(content: string | Block[] | undefined): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content : [];
}

export function isThinking(block: Block): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What a model can read in a block. */
export function textOf(block: Block): string {
  if (block.type === 'text') return typeof block.text === 'string' ? block.text : '';
  if (block.type === 'tool_use') return stringsIn(block.input).join('\n');
  if (block.type !== 'tool_result') return '';
  return typeof block.content === 'string' ? block.content : blocksOf(block.content).map(textOf).join('\n');
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
