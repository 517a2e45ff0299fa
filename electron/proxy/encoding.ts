import type { Transform } from 'node:stream';
import { constants, zstdCompress, createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';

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

/** The fastest level. On a request's text, the next ones win little. */
const QUICK_ZSTD = { chunkSize: 256 * 1024, params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/**
 * A rewritten body is compressed again where the client used zstd, since a home uplink takes far longer over the plain
 * bytes than zstd does. Gives undefined where it is to go plain.
 */
export function encodeAgain(
  pieces: readonly Buffer[],
  contentEncoding: string | undefined,
  done: (encoded: Buffer | undefined) => void,
): void {
  if (contentEncoding?.toLowerCase() !== 'zstd') return done(undefined);
  zstdCompress(Buffer.concat(pieces), QUICK_ZSTD, (error, encoded) => done(error ? undefined : encoded));
}
