// A transcript's bytes as numbered lines, whatever its compression, encoding and line ends.
import { open } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip, createZstdDecompress } from 'node:zlib';
import { codeOf, messageOf } from '../../base/user-error.ts';
import { decoderFor } from '../../base/text.ts';

export interface ReadLimits {
  /** A longer line is left out, and the rest of the file is read. */
  lineCharacters: number;
  /** After decompression. A larger file is refused. */
  fileBytes: number;
}

const MEGABYTE = 1024 * 1024;

export const READ_LIMITS: Readonly<ReadLimits> = { lineCharacters: 64 * MEGABYTE, fileBytes: 1024 * MEGABYTE };

export interface Line {
  number: number;
  /** Null where the line is over the limit. */
  text: string | null;
}

/** The file cannot be used at all. The message completes "skipped FILE: …". */
export class TranscriptError extends Error {}

export function readLines(path: string, limits: ReadLimits): AsyncGenerator<Line> {
  return splitLines(readBytes(path, limits.fileBytes), limits.lineCharacters);
}

export async function* splitLines(bytes: AsyncIterable<Buffer>, maxCharacters: number): AsyncGenerator<Line> {
  let decoder: TextDecoder | undefined;
  let number = 1;
  let partial: string | null = '';
  let afterReturn = false;
  const extend = (piece: string): string | null =>
    partial === null || partial.length + piece.length > maxCharacters ? null : partial + piece;

  for await (const chunk of bytes) {
    decoder ??= decoderFor(chunk);
    const text = decoder.decode(chunk, { stream: true });
    const pieces = (afterReturn && text.startsWith('\n') ? text.slice(1) : text).split(/\r\n?|\n/);
    afterReturn = text.endsWith('\r');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      yield { number: number++, text: extend(piece) };
      partial = '';
    }
    partial = extend(rest);
  }
  if (partial !== '') yield { number, text: partial };
}

async function* readBytes(path: string, maxBytes: number): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of (await openBytes(path, maxBytes)) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    yield chunk;
  }
}

const DECOMPRESSORS = [
  { opening: '1f8b', create: createGunzip },
  { opening: '28b52ffd', create: createZstdDecompress },
];

/** Compression is told by the first bytes, so a renamed file reads too. */
async function openBytes(path: string, maxBytes: number): Promise<Readable> {
  const file = await open(path);
  try {
    if ((await file.stat()).size > maxBytes) throw tooLarge(maxBytes);
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0);
    const bytes = file.createReadStream({ start: 0 });
    const decompressor = DECOMPRESSORS.find(({ opening }) => buffer.toString('hex').startsWith(opening));
    if (!decompressor) return bytes;
    // An error also reaches whoever iterates the last stream, which is where it is handled.
    return pipeline(bytes, decompressor.create({ chunkSize: 64 * 1024 }), () => {});
  } catch (error) {
    await file.close();
    throw error;
  }
}

function tooLarge(maxBytes: number): TranscriptError {
  return new TranscriptError(`it holds more than the limit of ${Math.ceil(maxBytes / MEGABYTE)} MB`);
}

export function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'there is no such file or folder';
  if (code === 'EACCES' || code === 'EPERM') return 'you do not have permission to read it';
  if (/^Z(STD)?_/.test(code)) return 'its compressed data is damaged or cut short';
  return messageOf(error);
}
