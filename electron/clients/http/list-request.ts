// Reads a request that holds a list of messages. A request mostly repeats the one before it, so bytes that are the same are compared and
// not parsed: the work follows what is new.
import { elementsOf, membersOf, parseSpan, skipSpace, type Span } from './json-spans.ts';
import type { Work } from '../../core/work.ts';

export interface Field extends Span {
  value: unknown;
}

export interface ListRequest<Message> {
  body: Buffer;
  /** Every top-level member but the list. A value that has not changed is the same object as before. */
  fields: ReadonlyMap<string, Field>;
  messagesSpan: Span;
  /** A message whose bytes have not changed is the same object as before. */
  messages: readonly Message[];
  spans: readonly Span[];
}

export interface ListForm<Message> {
  /** The member of the request that holds the list. */
  field: string;
  /** Throws a SyntaxError for a message that Plateau does not understand. */
  checked(value: unknown): Message;
}

interface MessageList<Message> extends Pick<ListRequest<Message>, 'spans' | 'messagesSpan'> {
  /** By index, the messages whose bytes are those of the request before. */
  repeated: readonly (Message | undefined)[];
}

const BYTES_A_STEP = 128 * 1024;
/** A client may move a cache marker, so its last messages can differ from one request to the next. */
const UNSETTLED_MESSAGES = 3;

/** Throws a SyntaxError for a body that is not JSON or not a request that Plateau understands. */
export function* parseListRequest<Message>(
  body: Buffer,
  form: ListForm<Message>,
  previous?: ListRequest<Message>,
): Work<ListRequest<Message>> {
  const reused = new Map<string, unknown>();
  let list: MessageList<Message> | undefined;
  const { members, end } = membersOf(body, skipSpace(body, 0), (key, start) => {
    if (key === form.field) {
      list = findMessages(body, start, previous);
      return list.messagesSpan.end;
    }
    const before = previous?.fields.get(key);
    // A number has no closing byte, so its old bytes may be the start of a longer one.
    if (!previous || !before || typeof before.value !== 'object' || !repeats(body, start, previous.body, before))
      return undefined;
    reused.set(key, before.value);
    return start + before.end - before.start;
  });
  if (skipSpace(body, end) !== body.length) throw new SyntaxError('text after the request');
  if (!list) throw new SyntaxError('no messages');
  if (new Set(members.map(({ key }) => key)).size < members.length) throw new SyntaxError('a repeated field');

  const fields = new Map<string, Field>();
  for (const { key, start, end } of members) {
    if (key !== form.field) fields.set(key, { start, end, value: reused.get(key) ?? parseSpan(body, { start, end }) });
  }
  const { repeated, spans, messagesSpan } = list;
  const messages: Message[] = [];
  let unpaused = 0;
  for (const span of spans) {
    const known = repeated[messages.length];
    messages.push(known ?? form.checked(parseSpan(body, span)));
    if (known || (unpaused += span.end - span.start) < BYTES_A_STEP) continue;
    unpaused = 0;
    yield;
  }
  return { body, fields, messages, spans, messagesSpan };
}

function repeats(body: Buffer, start: number, before: Buffer, span: Span): boolean {
  const end = start + span.end - span.start;
  return end <= body.length && body.compare(before, span.start, span.end, start, end) === 0;
}

function findMessages<Message>(body: Buffer, start: number, previous?: ListRequest<Message>): MessageList<Message> {
  const known = previous ? settledSpans(body, start, previous) : [];
  const repeated = previous?.messages.slice(0, known.length) ?? [];
  const { elements, end } = elementsOf(body, start, known, (index, at) => {
    const span = previous?.spans[index];
    const message = previous?.messages[index];
    if (!span || !message || !repeats(body, at, previous.body, span)) return undefined;
    repeated[index] = message;
    return at + span.end - span.start;
  });
  return { repeated, spans: elements, messagesSpan: { start, end } };
}

/** All but the last few of the previous messages, where one comparison shows that they are here again. */
function settledSpans<Message>(body: Buffer, start: number, previous: ListRequest<Message>): Span[] {
  const settled = previous.spans.slice(0, -UNSETTLED_MESSAGES);
  const last = settled.at(-1);
  if (!last || !repeats(body, start, previous.body, { start: previous.messagesSpan.start, end: last.end })) return [];
  const shift = start - previous.messagesSpan.start;
  return shift === 0 ? settled : settled.map((span) => ({ start: span.start + shift, end: span.end + shift }));
}
