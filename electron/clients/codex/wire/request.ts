// Reads a Responses request.
import { isRecord } from '../../../core/history/wire.ts';
import type { Work } from '../../../core/work.ts';
import { type ListRequest, parseListRequest } from '../../http/list-request.ts';

/** One element of a request's `input`. With no `type`, it is a message. */
export type Item = Readonly<Record<string, unknown>>;

export type ParsedRequest = ListRequest<Item>;

/** Throws a SyntaxError for a body that is not JSON, or whose `input` is not a list of items. */
export function parseRequest(body: Buffer, previous?: ParsedRequest): Work<ParsedRequest> {
  return parseListRequest(body, { field: 'input', checked: checkedItem }, previous);
}

function checkedItem(value: unknown): Item {
  if (!isRecord(value)) throw new SyntaxError('an item of an unknown form');
  return value;
}

/** How many items are the preamble: the tools and the developer messages with which the input opens. */
export function preambleLength(items: readonly Item[]): number {
  const first = items.findIndex(({ role }) => role !== 'developer' && role !== 'system');
  return first < 0 ? items.length : first;
}

/** The parts of a message's content, or of a tool's output. */
export function partsIn(content: unknown): Item[] {
  if (typeof content === 'string') return [{ type: 'input_text', text: content }];
  return Array.isArray(content) ? content.map((part: unknown) => (isRecord(part) ? part : {})) : [];
}

export function textIn({ type, text }: Item): string | undefined {
  return (type === 'input_text' || type === 'output_text') && typeof text === 'string' ? text : undefined;
}
