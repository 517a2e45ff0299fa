import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';

const DECODERS = new Map<string, (options: { chunkSize?: number }) => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

export function isEncoded(contentEncoding: string | undefined): contentEncoding is string {
  return contentEncoding !== undefined && !/^(identity)?$/i.test(contentEncoding);
}

/** Undefined for an encoding that Plateau cannot read. Each `chunkSize` of output costs a forwarding to another thread. */
export function createDecoder(contentEncoding: string, chunkSize?: number): Transform | undefined {
  return DECODERS.get(contentEncoding.toLowerCase())?.({ chunkSize });
}
