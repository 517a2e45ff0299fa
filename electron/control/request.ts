import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { ApiError } from '../../shared/api/route.ts';
import { messageOf } from '../base/user-error.ts';

/** Room for a very long task to forecast, which is the largest input. */
export const MAX_BODY_BYTES = 4_000_000;

export function carriesToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  // Digests have one length, which a comparison in constant time needs.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(authorization), digest(`Bearer ${token}`));
}

/** Undefined for an empty body. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  // The decoder drops a byte order mark.
  const text = new TextDecoder().decode(await readBody(request));
  if (text.trim() === '') return undefined;
  try {
    return JSON.parse(text) as unknown;
  } catch (error) {
    throw new ApiError(400, `The body is not JSON: ${messageOf(error)}`);
  }
}

function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The rest is read and dropped. Closing at once could reset the connection before the client has the answer.
    const refuse = (): void => {
      request.removeAllListeners('data').resume();
      reject(new ApiError(413, `The body is larger than the limit of ${MAX_BODY_BYTES / 1e6} MB.`));
    };
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) refuse();
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', reject);
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) refuse();
  });
}
