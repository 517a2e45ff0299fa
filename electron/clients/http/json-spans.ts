// Finds where JSON values start and end in a buffer without building them, so that what is not changed can be sent
// as it was written. It checks structure only: whoever reads a span parses it.

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
export const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Deeper values are not read: the code that walks them is recursive. */
export const MAX_NESTING = 500;

export class NestingError extends SyntaxError {}

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  key: string;
  keyStart: number;
}

/** Lets a caller that recognises the bytes at `start` say where they end, in place of a scan. */
type Shortcut<Name> = (name: Name, start: number) => number | undefined;

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] === 0x20 || bytes[at] === 0x0a || bytes[at] === 0x0d || bytes[at] === 0x09) at++;
  return at;
}

function expect(bytes: Buffer, at: number, byte: number): number {
  if (bytes[at] !== byte) throw new SyntaxError(`expected ${String.fromCharCode(byte)} at byte ${at}`);
  return skipSpace(bytes, at + 1);
}

function stringEnd(bytes: Buffer, start: number): number {
  for (let at = bytes.indexOf(QUOTE, start + 1); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let slashes = 0;
    while (bytes[at - 1 - slashes] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  throw new SyntaxError(`unterminated string at byte ${start}`);
}

function valueEnd(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = stringEnd(bytes, at) - 1;
      if (depth === 0) return at + 1;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (++depth > MAX_NESTING) throw new NestingError(`The request is nested more than ${MAX_NESTING} levels deep.`);
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      if (depth === 0) return at;
      if (--depth === 0) return at + 1;
    } else if (byte === COMMA && depth === 0) return at;
  }
  throw new SyntaxError(`unterminated value at byte ${start}`);
}

export function parseSpan(bytes: Buffer, { start, end }: Span): unknown {
  return JSON.parse(bytes.toString('utf8', start, end));
}

export function membersOf(bytes: Buffer, start = 0, shortcut?: Shortcut<string>): { members: Member[]; end: number } {
  const members: Member[] = [];
  let at = expect(bytes, start, OPEN_OBJECT);
  while (bytes[at] !== CLOSE_OBJECT) {
    if (members.length > 0) at = expect(bytes, at, COMMA);
    expect(bytes, at, QUOTE);
    const keyEnd = stringEnd(bytes, at);
    const key = String(parseSpan(bytes, { start: at, end: keyEnd }));
    const valueStart = expect(bytes, skipSpace(bytes, keyEnd), COLON);
    const end = shortcut?.(key, valueStart) ?? valueEnd(bytes, valueStart);
    members.push({ key, keyStart: at, start: valueStart, end });
    at = skipSpace(bytes, end);
  }
  return { members, end: at + 1 };
}

/** `known` holds the array's first elements where the caller has them already; the scan starts after them. */
export function elementsOf(
  bytes: Buffer,
  start: number,
  known: Span[] = [],
  shortcut?: Shortcut<number>,
): { elements: Span[]; end: number } {
  const elements = known;
  const last = known.at(-1);
  let at = last ? skipSpace(bytes, last.end) : expect(bytes, start, OPEN_ARRAY);
  while (bytes[at] !== CLOSE_ARRAY) {
    if (elements.length > 0) at = expect(bytes, at, COMMA);
    const end = shortcut?.(elements.length, at) ?? valueEnd(bytes, at);
    elements.push({ start: at, end });
    at = skipSpace(bytes, end);
  }
  return { elements, end: at + 1 };
}

export function joined(open: string, parts: readonly Buffer[], close: string): Buffer {
  const comma = Buffer.from(',');
  return Buffer.concat([
    Buffer.from(open),
    ...parts.flatMap((part, index) => (index ? [comma, part] : part)),
    Buffer.from(close),
  ]);
}

/** The object with one member replaced, added, or (for `undefined`) removed. The others keep their bytes. */
export function withMember(object: Buffer, key: string, value: Buffer | undefined): Buffer {
  const { members } = membersOf(object);
  const parts = members.map((member) => object.subarray(member.keyStart, member.end));
  const found = members.findIndex((member) => member.key === key);
  const written = value ? [Buffer.concat([Buffer.from(`${JSON.stringify(key)}:`), value])] : [];
  parts.splice(found < 0 ? parts.length : found, 1, ...written);
  return joined('{', parts, '}');
}

export function toJson(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}
