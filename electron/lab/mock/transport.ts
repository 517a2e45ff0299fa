import { createParser } from 'eventsource-parser';
import type { Block } from '../../core/history/wire.ts';

/** A reply that was not a 200, or that broke off. */
export class CallFailed extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(`${status}: ${message}`);
    this.status = status;
  }
}

interface StreamEvent {
  type: string;
  content_block: Block;
  delta: { text?: string; thinking?: string; signature?: string; partial_json?: string };
}

export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal?: AbortSignal,
): Promise<string> {
  const response = await fetch(url, { method: 'POST', headers, body, signal });
  const text = await response.text();
  if (!response.ok) throw new CallFailed(response.status, text);
  return text;
}

/** The blocks of a stream from the mock, which sends each field in one delta. */
export function blocksInStream(stream: string): Block[] {
  const events: StreamEvent[] = [];
  createParser({ onEvent: ({ data }) => events.push(JSON.parse(data) as StreamEvent) }).feed(stream);
  if (events.at(-1)?.type !== 'message_stop') throw new CallFailed(200, 'The reply broke off.');

  const blocks: Block[] = [];
  for (const { type, content_block, delta } of events) {
    if (type === 'content_block_start') blocks.push(content_block);
    const block = blocks.at(-1);
    if (type !== 'content_block_delta' || !block) continue;
    if (delta.partial_json !== undefined) block.input = JSON.parse(delta.partial_json) as Block['input'];
    else Object.assign(block, delta, { type: block.type });
  }
  return blocks;
}
