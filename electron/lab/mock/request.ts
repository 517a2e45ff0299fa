import type { Block, Message } from '../../core/history/wire.ts';
import { blocksOf, isRecord } from '../../core/history/wire.ts';

export interface Tool {
  name: string;
  defer_loading?: boolean;
  [field: string]: unknown;
}

export interface RequestBody {
  model: string;
  messages: Message[];
  system?: string | Block[];
  tools?: Tool[];
  stream?: boolean;
  [field: string]: unknown;
}

/** A block with its place in the request, written as the API's errors write it. */
export interface PlacedBlock {
  block: Block;
  path: string;
}

/** Neighbouring messages of one role, which the API reads as one. */
export interface Turn {
  role: Message['role'];
  path: string;
  blocks: PlacedBlock[];
}

export function placedBlocks(message: Message, index: number): PlacedBlock[] {
  return blocksOf(message.content).map((block, at) => ({ block, path: `messages.${index}.content.${at}` }));
}

/** An empty system message only carries settings, so it is no turn and parts no neighbours. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  messages.forEach((message, index) => {
    const blocks = placedBlocks(message, index);
    if (message.role === 'system' && blocks.length === 0) return;
    const last = turns.at(-1);
    if (last?.role === message.role) last.blocks.push(...blocks);
    else turns.push({ role: message.role, path: `messages.${index}`, blocks });
  });
  return turns;
}

/** A block's content as the API compares it: markers, key order and the string shorthand make no difference. */
export function canonical({ cache_control: _marker, ...block }: Record<string, unknown>): string {
  if (block.type === 'tool_result' && typeof block.content === 'string') block.content = blocksOf(block.content);
  return JSON.stringify(block, (_key, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
