// Writes the request that goes upstream. Whatever Plateau does not change is copied from the client's bytes.
import type { Entry, History } from '../../../core/history/history.ts';
import { elementsOf, joined, membersOf, OPEN_ARRAY, type Span, toJson, withMember } from '../../http/json-spans.ts';
import type { ParsedRequest } from './request.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { blockOf, entryAt } from '../../../core/projection/head.ts';
import { isSentTurn, type Layout, type SentMessage } from '../../../core/engine/layout.ts';
import type { Marker } from './markers.ts';

const COMMA = Buffer.from(',');
const OPEN = Buffer.from('[');
const CLOSE = Buffer.from(']');

/** Keyed by a sent message, or by the value of `system` or `tools`, and by the markers that it was written with. */
const written = new WeakMap<object, { markers: string; bytes: Buffer }>();

function remembered(subject: object, markers: readonly Marker[], write: () => Buffer): Buffer {
  const key = markers.map(({ block, lifetime }) => `${block}${lifetime}`).join();
  const known = written.get(subject);
  if (known?.markers === key) return known.bytes;
  const bytes = write();
  written.set(subject, { markers: key, bytes });
  return bytes;
}

function marked(blocks: Buffer[], markers: readonly Marker[]): Buffer {
  for (const { block, lifetime, written: before } of markers) {
    const bytes = blocks[block];
    const value = {
      type: 'ephemeral',
      ...(isRecord(before) ? before : {}),
      ...(lifetime === '1h' ? { ttl: '1h' } : {}),
    };
    if (bytes) blocks[block] = withMember(bytes, 'cache_control', lifetime && toJson(value));
  }
  return joined('[', blocks, ']');
}

function slice(bytes: Buffer, { start, end }: Span): Buffer {
  return bytes.subarray(start, end);
}

function bytesOfMessage(request: ParsedRequest, index: number): Buffer {
  const span = request.spans[index];
  if (!span) throw new Error('a form names a message that the request does not hold');
  return slice(request.body, span);
}

/** Reads each of the client's messages at most once. */
function blockReader(request: ParsedRequest): (entry: Entry) => Buffer {
  const byMessage = new Map<number, Buffer[]>();
  const read = (index: number): Buffer[] => {
    const message = bytesOfMessage(request, index);
    const content = membersOf(message).members.findLast(({ key }) => key === 'content');
    if (!content) return [];
    if (message[content.start] === OPEN_ARRAY)
      return elementsOf(message, content.start).elements.map((span) => slice(message, span));
    return [withMember(toJson({ type: 'text' }), 'text', slice(message, content))];
  };
  return ({ message, index }) => {
    const blocks = byMessage.get(message) ?? read(message);
    byMessage.set(message, blocks);
    const bytes = blocks[index];
    if (!bytes) throw new Error('a form names a block that the request does not hold');
    return bytes;
  };
}

function writeMessage(
  message: SentMessage,
  markers: readonly Marker[],
  request: ParsedRequest,
  history: History,
  bytesOf: (entry: Entry) => Buffer,
): Buffer {
  if (isSentTurn(message)) {
    const blocks = message.blocks.map(({ entry, text }) =>
      text === undefined
        ? bytesOf(entry)
        : withMember(bytesOf(entry), entry.block.type === 'text' ? 'text' : 'content', toJson(text)),
    );
    return withMember(bytesOfMessage(request, message.turn.index), 'content', marked(blocks, markers));
  }
  const blocks = message.pieces.map((piece) => {
    if (typeof piece !== 'number') return toJson(blockOf(piece, history));
    const entry = entryAt(piece, history);
    return entry.block.cache_control ? withMember(bytesOf(entry), 'cache_control', undefined) : bytesOf(entry);
  });
  return withMember(toJson({ role: message.role, ...message.fields }), 'content', marked(blocks, markers));
}

/** Undefined where the result would be the client's own bytes. */
export function writeRequest(
  request: ParsedRequest,
  history: History,
  layout: Layout,
  markers: readonly Marker[],
): Buffer[] | undefined {
  const { body } = request;
  const unchanged = (message: SentMessage): boolean => isSentTurn(message) && !message.changed;
  if (markers.length === 0 && layout.messages.length === history.turns.length && layout.messages.every(unchanged))
    return undefined;

  const byPlace = Map.groupBy(markers, ({ place }) => place);
  const bytesOf = blockReader(request);
  // Neighbours that go as they came are one span of the body, commas and all.
  const parts: (Buffer | (Span & { last: number }))[] = [];
  layout.messages.forEach((message, place) => {
    const own = byPlace.get(place);
    const span = isSentTurn(message) && !message.changed && !own ? request.spans[message.turn.index] : undefined;
    const before = parts.at(-1);
    if (!span || !isSentTurn(message))
      parts.push(remembered(message, own ?? [], () => writeMessage(message, own ?? [], request, history, bytesOf)));
    else if (before && !Buffer.isBuffer(before) && before.last === message.turn.index - 1)
      Object.assign(before, { end: span.end, last: message.turn.index });
    else parts.push({ ...span, last: message.turn.index });
  });
  const messages: Buffer[] = [OPEN];
  for (const part of parts) {
    if (messages.length > 1) messages.push(COMMA);
    messages.push(Buffer.isBuffer(part) ? part : slice(body, part));
  }
  messages.push(CLOSE);

  const replaced: (Span & { pieces: Buffer[] })[] = [{ ...request.messagesSpan, pieces: messages }];
  for (const place of ['tools', 'system'] as const) {
    const [field, own] = [request.fields.get(place), byPlace.get(place)];
    if (!field || !own || !Array.isArray(field.value)) continue;
    const write = (): Buffer =>
      marked(
        elementsOf(body, field.start).elements.map((span) => slice(body, span)),
        own,
      );
    replaced.push({ ...field, pieces: [remembered(field.value, own, write)] });
  }
  let from = 0;
  const pieces = replaced
    .sort((a, b) => a.start - b.start)
    .flatMap(({ start, end, pieces: inner }) => {
      const kept = body.subarray(from, start);
      from = end;
      return [kept, ...inner];
    });
  return [...pieces, body.subarray(from)];
}
