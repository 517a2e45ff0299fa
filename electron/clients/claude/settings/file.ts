// A settings file on disk: read as the client reads it, and written back as the same kind of file.
import fs from 'node:fs';
import path from 'node:path';
import { isRecord } from '../../../core/history/wire.ts';
import { replaceFile } from '../../../base/files.ts';
import { codeOf, messageOf, UserError } from '../../../base/user-error.ts';
import { JsonFault, nodeAt, parseObject, valueOf } from './json-text.ts';
import type { Environment } from '../locations.ts';
import { decoderFor } from '../../../base/text.ts';

const LARGEST_BYTES = 10_000_000;
const BOM = '\uFEFF';

export interface SettingsFile {
  path: string;
  /** Undefined if there is no file. */
  bytes: Buffer | undefined;
  /** A JSON object, with no BOM. */
  text: string;
  /** The bytes for a new text, in this file's encoding. */
  encode(text: string): Buffer;
}

export function readSettingsFile(file: string): SettingsFile {
  return decodeSettings(file, readBytes(file));
}

export function decodeSettings(file: string, bytes: Buffer | undefined): SettingsFile {
  const decoder = decoderFor(bytes ?? Buffer.alloc(0), { ignoreBOM: true });
  const whole = decoder.decode(bytes);
  // The two that the client reads. Any other file fails to come back the same, and is refused.
  const encoding = Buffer.isEncoding(decoder.encoding) ? decoder.encoding : 'utf-8';
  const mark = whole.startsWith(BOM) ? BOM : '';
  const text = whole.trim() === '' ? '{}\n' : whole.slice(mark.length);
  withPlace(file, () => {
    if (bytes && !Buffer.from(whole, encoding).equals(bytes)) {
      throw new JsonFault(text, Math.max(text.indexOf('\uFFFD'), 0), 'the file must be saved as UTF-8');
    }
    parseObject(text);
  });
  return { path: file, bytes, text, encode: (edited) => Buffer.from(mark + edited, encoding) };
}

/** Runs work on a file's text, and turns a fault in that text into a message that names the file. */
export function withPlace<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof JsonFault || error instanceof RangeError)) throw error;
    const problem = error instanceof JsonFault ? error.message : 'it is nested too deeply';
    throw new UserError(`${file} is not valid: ${problem}. It was left as it is. Correct it, then try again.`);
  }
}

/** The `env` of a settings file. The client, too, passes over a file that it cannot read. */
export function readVariables(file: string): Environment {
  try {
    return variablesIn(readSettingsFile(file).text);
  } catch {
    return {};
  }
}

export function variablesIn(text: string): Environment {
  return variablesOf(valueOf(nodeAt(text, ['env'])));
}

export function variablesOf(env: unknown): Record<string, string> {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const entries = Object.entries(isRecord(env) ? env : {});
  return Object.fromEntries(entries.map(([name, value]) => [name, asText(value ?? '')]));
}

/** Replaces what `read` held, through any symlink. With no bytes, the file goes. */
export function writeSettingsFile(read: SettingsFile, bytes: Buffer | undefined): void {
  if (!sameBytes(readBytes(read.path), read.bytes)) {
    throw new UserError(`Another program changed ${read.path} just now, so it was left as it is. Try again.`);
  }
  if (sameBytes(read.bytes, bytes)) return;
  try {
    const target = finalTarget(read.path);
    if (bytes) overwrite(target, bytes);
    else fs.rmSync(target);
  } catch (cause) {
    const advice = 'Make it writable, or use `plateau run`, which changes no settings.';
    throw new UserError(`Cannot write to ${read.path} (${messageOf(cause)}). ${advice}`, { cause });
  }
}

function overwrite(file: string, bytes: Buffer): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return replaceFile(file, bytes);
  // A rename would get past a read-only file, and so would the superuser.
  if ((stats.mode & 0o222) === 0) throw new Error('it is read-only');
  fs.accessSync(file, fs.constants.W_OK);
  // It would also part the file from its hard links and its owner.
  if (stats.nlink > 1 || stats.uid !== process.getuid?.()) return fs.writeFileSync(file, bytes);
  try {
    replaceFile(file, bytes, { mode: stats.mode & 0o7777 });
  } catch (error) {
    // A folder that takes no new file, or a file mounted into a container.
    if (!['EACCES', 'EBUSY', 'EROFS'].includes(codeOf(error))) throw error;
    fs.writeFileSync(file, bytes);
  }
}

/** As `realpath`, but also for a link whose target is yet to be made. */
function finalTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return finalTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

export function readBytes(file: string): Buffer | undefined {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is not a file');
    if (stats && stats.size > LARGEST_BYTES) throw new Error(`it is larger than ${LARGEST_BYTES / 1e6} MB`);
    return stats && fs.readFileSync(file);
  } catch (cause) {
    throw new UserError(`Cannot read ${file} (${messageOf(cause)}). Correct that, then try again.`, { cause });
  }
}

export function sameBytes(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other;
}
