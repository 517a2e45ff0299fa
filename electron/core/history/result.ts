// How a call ended, read once from its result.
import type { Action } from './action.ts';
import type { ToolCall } from './history.ts';
import { type Block, blocksOf, isRecord, textOf } from './wire.ts';

export interface ToolResult {
  action: Action;
  /** The result's text, less the client's notices. */
  output: string;
  notices: readonly string[];
  failed: boolean;
  textOnly: boolean;
}

const results = new WeakMap<ToolCall, ToolResult>();

export function resultOf(call: ToolCall): ToolResult {
  const known = results.get(call);
  if (known) return known;
  const block = call.result?.block;
  const { output, notices } = call.dialect.splitResult(block ? textOf(block) : '');
  const { action } = call;
  const exitedBadly = action.kind === 'command' && Boolean(call.dialect.exitStatusIn(output));
  const result = {
    action,
    output,
    notices,
    failed: !block || block.is_error === true || exitedBadly,
    textOnly: blocksOf(block?.content).every(({ type }) => type === 'text'),
  };
  results.set(call, result);
  return result;
}

const MEDIA_TYPE = /^(?:image|application)\/(png|jpeg|gif|webp|pdf)$/;

/** An image's or a document's bytes. Undefined for any other block, and for one that only points to its content. */
export function mediaOf({ source }: Block): { extension: string; data: string } | undefined {
  if (!isRecord(source) || typeof source.data !== 'string') return undefined;
  const extension = MEDIA_TYPE.exec(String(source.media_type))?.[1];
  return extension ? { extension, data: source.data } : undefined;
}

/** The block itself, or the parts of a result. */
export function partsOf(block: Block): Block[] {
  return block.type === 'tool_result' ? blocksOf(block.content) : [block];
}
