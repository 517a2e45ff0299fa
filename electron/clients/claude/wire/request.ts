// Reads a Messages request.
import { type Block, isRecord, type Message } from '../../../core/history/wire.ts';
import type { Work } from '../../../core/work.ts';
import { type ListRequest, parseListRequest } from '../../http/list-request.ts';

export type ParsedRequest = ListRequest<Message>;

/** Throws a SyntaxError for a body that is not JSON or not a request that Plateau understands. */
export function parseRequest(body: Buffer, previous?: ParsedRequest): Work<ParsedRequest> {
  return parseListRequest(body, { field: 'messages', checked: checkedMessage }, previous);
}

function checkedMessage(value: unknown): Message {
  const understood =
    isRecord(value) &&
    (value.role === 'user' || value.role === 'assistant' || value.role === 'system') &&
    isContent(value.content);
  if (!understood) throw new SyntaxError('a message of an unknown form');
  return value as Message;
}

export function isContent(content: unknown): boolean {
  return typeof content === 'string' || (Array.isArray(content) && content.every(isBlock));
}

export function isBlock(value: unknown): value is Block {
  if (!isRecord(value)) return false;
  switch (value.type) {
    case 'text':
      return typeof value.text === 'string';
    case 'tool_use':
      return typeof value.id === 'string' && typeof value.name === 'string' && isRecord(value.input);
    case 'tool_result':
      return typeof value.tool_use_id === 'string' && (value.content === undefined || isContent(value.content));
    default:
      return typeof value.type === 'string';
  }
}
