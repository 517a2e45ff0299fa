import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

export function isEncoded(contentEncoding: string | undefined): contentEncoding is string {
  return contentEncoding !== undefined && !/^(identity)?$/i.test(contentEncoding);
}

/** Undefined for an encoding that Plateau cannot read. */
export function createDecoder(contentEncoding: string): Transform | undefined {
  return DECODERS.get(contentEncoding.toLowerCase())?.();
}
