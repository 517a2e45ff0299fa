// How a call ended, read once from its result.
import type { Action } from './action.ts';
import type { ToolCall, Entry } from './history.ts';
import { type Block, blocksOf, isRecord, textOf } from './wire.ts';

export interface ToolResult {
  action: Action;
  /** The result's text, less the client's reminders. */
  output: string;
  notices: readonly string[];
  failed: boolean;
  textOnly: boolean;
}

const results = new WeakMap<ToolCall, ToolResult>();

export function resultOf(call: ToolCall): ToolResult {
  const known = results.get(call);
  if (known) return known;
  const result = call.result?.block;
  const outcome = {
    action: call.action,
    ...call.dialect.splitResult(result ? textOf(result) : ''),
    failed: !result || result.is_error === true,
    textOnly: blocksOf(result?.content).every(({ type }) => type === 'text'),
  };
  results.set(call, outcome);
  return outcome;
}

/** A file that Plateau writes for the agent to read. Its name stands for its content. */
export interface SavedFile {
  name: string;
  text: string;
  /** Set for an image or a document, whose bytes the text spells. */
  encoding?: 'base64';
}

export function savedFileOf(entry: Entry): SavedFile {
  return { name: `output-${entry.digest.slice(0, 10)}.txt`, text: textOf(entry.block) };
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

export function savedMediaOf({ block, digest }: Entry): SavedFile[] {
  return partsOf(block)
    .flatMap((part) => mediaOf(part) ?? [])
    .map(({ extension, data }, index) => ({
      name: `image-${digest.slice(0, 10)}-${index + 1}.${extension}`,
      text: data,
      encoding: 'base64',
    }));
}

/** Output up to this long is quoted in the record, which costs less than a pointer to it. */
export const QUOTED_CHARACTERS = 200;

export function shortened(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
}
