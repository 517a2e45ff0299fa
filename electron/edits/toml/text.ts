// The text of a TOML file. The parser gives the place of each key, and an edit replaces those characters and no others.
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { UserError } from '../../base/user-error.ts';
import type { UserFile } from '../format.ts';

const BOM = '\uFEFF';
/** The parser takes about a second for this much, and a real file has some kilobytes. */
const LARGEST_BYTES = 1_000_000;

export interface TomlText {
  /** With no BOM. */
  text: string;
  /** The keys that come before the first table. */
  keys: AST.TOMLKeyValue[];
  tables: AST.TOMLTable[];
  /** The bytes for a new text, with this file's BOM. */
  encode(text: string): Buffer;
}

/** One edit looks at the same bytes many times. */
const parsed = new WeakMap<Buffer, TomlText>();

/** Throws a UserError that names the place where the file is not valid. */
export function decodeToml({ path, bytes = Buffer.alloc(0) }: UserFile): TomlText {
  const toml = parsed.get(bytes) ?? parse(path, bytes);
  parsed.set(bytes, toml);
  return toml;
}

function parse(path: string, bytes: Buffer): TomlText {
  const refuse = (problem: string): UserError =>
    new UserError(`${path} is not valid: ${problem}. It was left as it is. Correct it, then try again.`);
  if (bytes.length > LARGEST_BYTES) throw refuse(`it is larger than ${LARGEST_BYTES / 1e6} MB`);
  const whole = bytes.toString();
  if (!Buffer.from(whole).equals(bytes) || whole.includes('\0')) throw refuse('the file must be saved as UTF-8');
  const mark = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(mark.length);
  if (/\r(?!\n)/.test(text)) throw refuse('its lines must end in LF or CRLF');
  try {
    const { body } = parseTOML(text, { tomlVersion: '1.1' }).body[0];
    return {
      text,
      keys: body.filter((node) => node.type === 'TOMLKeyValue'),
      tables: body.filter((node) => node.type === 'TOMLTable'),
      encode: (edited) => Buffer.from(mark + edited),
    };
  } catch (error) {
    if (error instanceof RangeError) throw refuse('it is nested too deeply');
    if (!(error instanceof ParseError)) throw error;
    throw refuse(`${error.message.toLowerCase()}, near line ${error.lineNumber}`);
  }
}

export function nameOf({ key }: AST.TOMLKeyValue): string[] {
  return key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
}

export function keyNamed({ keys }: TomlText, name: string): AST.TOMLKeyValue | undefined {
  return keys.find((node) => nameOf(node).length === 1 && nameOf(node)[0] === name);
}

/** The value of a top-level key. Undefined, too, for a list or a table. */
export function valueNamed(toml: TomlText, name: string): unknown {
  const node = keyNamed(toml, name)?.value;
  return node?.type === 'TOMLValue' ? node.value : undefined;
}

export function splice(text: string, [start, end]: readonly [number, number], replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** A key after a table's header would belong to that table, so it goes after the last top-level key, or else first. */
export function withTopLevelLine({ text, keys }: TomlText, line: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  // Editors heed the comment that names a schema only on the first line.
  const after = keys.at(-1)?.range[1] ?? (text.startsWith('#:schema') ? 0 : undefined);
  if (after === undefined) return line + newline + text;
  const end = after + text.slice(after).search(/\r?\n|$/);
  return splice(text, [end, end], newline + line);
}

/** Takes the lines out too, unless the user has put a comment on the last. */
export function withoutLines(text: string, [start, end]: readonly [number, number]): string {
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(end));
  if (!rest) return text.slice(0, start) + text.slice(end).trimStart();
  const before = text.slice(0, start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1);
  // A file that ended with no line break still does.
  return rest[1] ? before + text.slice(end + rest[0].length) : before.replace(/\r?\n$/, '');
}
