// Writes the request that goes upstream. Whatever Plateau does not change is copied from the client's bytes.
import { isSentTurn, type Layout, type SentTurn } from '../../../core/engine/layout.ts';
import type { History } from '../../../core/history/history.ts';
import { type Block, blocksOf, isThinking, textOf } from '../../../core/history/wire.ts';
import type { HeadMessage } from '../../../core/projection/fold.ts';
import { entryAt, type Head } from '../../../core/projection/head.ts';
import { isInserted } from '../../../core/projection/record.ts';
import { joined, type Span, toJson, withMember } from '../../http/json-spans.ts';
import { outputOfRead, unwrapOutput } from '../dialect/output.ts';
import { SCRIPT_TOOL } from '../dialect/tools.ts';
import { LABELS } from './items.ts';
import { type Item, type ParsedRequest, partsIn, textIn } from './request.ts';

export interface Source {
  parsed: ParsedRequest;
  /** How many items come before the history's first turn. Each later item is one turn. */
  preamble: number;
  history: History;
}

const COMMA = Buffer.from(',');

/** Copies, since the body from which each was made goes back to its pool. */
const written = new WeakMap<Head | SentTurn, Buffer>();

function remembered(subject: Head | SentTurn, write: () => Buffer): Buffer {
  const bytes = written.get(subject) ?? write();
  written.set(subject, bytes);
  return bytes;
}

/** Undefined where the result would be the client's own bytes. */
export function writeRequest(source: Source, layout: Layout): Buffer[] | undefined {
  const { parsed, history } = source;
  const head = layout.checkpoint?.head;
  const isUnchanged = layout.messages.every((message) => isSentTurn(message) && !message.changed);
  if (isUnchanged && layout.messages.length === history.turns.length) return undefined;

  // It starts with all up to the end of the opening. Neighbours that go as they came are one span, commas and all.
  const parts: (Buffer | Span)[] = [{ start: 0, end: spanOf(source, layout.opening.messages - 1).end }];
  if (head) parts.push(remembered(head, () => writeHead(source, head)));
  const sent = new Set(layout.tail.map(({ turn }) => turn.index));
  for (const turn of layout.tail) {
    const { index } = turn.turn;
    const [span, last] = [spanOf(source, index), parts.at(-1)];
    if (turn.rewritten) parts.push(remembered(turn, () => withShorterOutput(source, turn)));
    else if (lacksItsReasoning(source, index, sent)) parts.push(remembered(turn, () => withoutId(source, index)));
    else if (last && !Buffer.isBuffer(last) && last.end === spanOf(source, index - 1).end) last.end = span.end;
    else parts.push({ ...span });
  }
  const pieces = parts.flatMap((part) => [
    COMMA,
    Buffer.isBuffer(part) ? part : parsed.body.subarray(part.start, part.end),
  ]);
  return [...pieces.slice(1), parsed.body.subarray(parsed.messagesSpan.end - 1)];
}

function spanOf({ parsed, preamble }: Source, turn: number): Span {
  const span = parsed.spans[preamble + turn];
  if (!span) throw new Error('a form names an item that the request does not hold');
  return span;
}

function bytesOf(source: Source, turn: number): Buffer {
  const { start, end } = spanOf(source, turn);
  return source.parsed.body.subarray(start, end);
}

function itemOf({ parsed, preamble }: Source, turn: number): Item {
  return parsed.messages[preamble + turn] ?? {};
}

/** The API looks an item up by its id, and refuses one whose reasoning is missing. These types need no id. */
const ID_IS_OPTIONAL = ['message', 'function_call', 'custom_tool_call', 'web_search_call', 'tool_search_call'];

/** Whether the turn is part of a reply, and follows reasoning in that reply which is not among the turns `sent`. */
function lacksItsReasoning(source: Source, turn: number, sent?: ReadonlySet<number>): boolean {
  const { turns } = source.history;
  for (let index = turn; turns[index]?.source.role === 'assistant'; index--) {
    if (turns[index]?.entries.some(({ block }) => isThinking(block)))
      return !sent?.has(index) && ID_IS_OPTIONAL.includes(String(itemOf(source, turn).type));
  }
  return false;
}

function withoutId(source: Source, turn: number): Buffer {
  return withMember(bytesOf(source, turn), 'id', undefined);
}

function asOutput(texts: readonly string[]): unknown {
  return texts.length === 1 ? texts[0] : texts.map((text) => ({ type: 'input_text', text }));
}

/** Compression changes only what the tool printed, and that goes back into Codex's own wrapping. */
function withShorterOutput(source: Source, { turn, blocks: [result] }: SentTurn): Buffer {
  const round = source.history.rounds.findLast(({ from }) => from < turn.index);
  const call = round?.calls.find(({ use }) => use.block.id === result?.entry.block.tool_use_id);
  if (!call || result?.text === undefined) throw new Error('a form rewrites an item that is no output');
  const texts = partsIn(itemOf(source, turn.index).output).flatMap((part) => textIn(part) ?? []);
  const { wrap } = unwrapOutput(texts, call.use.block);
  return withMember(bytesOf(source, turn.index), 'output', toJson(asOutput(wrap(result.text))));
}

function writeHead(source: Source, head: Head): Buffer {
  const outputs = new Map<unknown, number>();
  for (const { block, message } of source.history.entries)
    if (block.type === 'tool_result') outputs.set(block.tool_use_id, message);
  const isScript = head.messages.some(({ pieces }) =>
    pieces.some((piece) => typeof piece !== 'number' && piece.type === 'tool_use' && piece.name === SCRIPT_TOOL),
  );

  function writeBlock(block: Block): Buffer {
    if (block.type === 'text')
      return toJson({ type: 'message', role: 'user', content: [{ type: 'input_text', text: block.text }] });
    if (isInserted(block)) return toJson(insertedItem(block, isScript));
    return withMember(bytesOf(source, outputs.get(block.tool_use_id) ?? Number.NaN), 'output', toJson(textOf(block)));
  }

  const items = head.messages.flatMap((message) =>
    runsOf(source, message).map((run) => (Array.isArray(run) ? keptItem(source, run) : writeBlock(run))),
  );
  return joined('', items, '');
}

/** The message's pieces, with the positions that belong to one item gathered. */
function runsOf({ history }: Source, { pieces }: HeadMessage): (number[] | Block)[] {
  const turnAt = (position = 0): number => entryAt(position, history).message;
  const runs: (number[] | Block)[] = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    if (typeof piece !== 'number') runs.push(piece);
    else if (Array.isArray(last) && turnAt(last[0]) === turnAt(piece)) last.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

/** Past the horizon a message can lose some of its parts. Its labels go by position, so they go too. */
function keptItem(source: Source, positions: readonly number[]): Buffer {
  const entries = positions.map((position) => entryAt(position, source.history));
  const turn = entries[0]?.message ?? Number.NaN;
  const bytes = lacksItsReasoning(source, turn) ? withoutId(source, turn) : bytesOf(source, turn);
  if (entries.length === blocksOf(source.history.turns[turn]?.source.content).length) return bytes;
  const parts = partsIn(itemOf(source, turn).content);
  return withMember(withMember(bytes, LABELS, undefined), 'content', toJson(entries.map(({ index }) => parts[index])));
}

/** One half of a read that Plateau makes on the agent's behalf. */
function insertedItem(block: Block, isScript: boolean): Item {
  const type = isScript ? 'custom_tool_call' : 'function_call';
  const call_id = String(block.id ?? block.tool_use_id).replace(/^[a-z]+_/, 'call_');
  if (block.type === 'tool_result')
    return { type: `${type}_output`, call_id, output: asOutput(outputOfRead(textOf(block), isScript)) };
  return { type, call_id, name: block.name, ...(isScript ? block.input : { arguments: JSON.stringify(block.input) }) };
}
