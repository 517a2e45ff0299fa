import { createHash, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { ApiError } from '../../shared/api/route.ts';
import { messageOf } from '../base/user-error.ts';

/** Room for a very long task to forecast, which is the largest input. */
export const MAX_BODY_BYTES = 4_000_000;

export function carriesToken({ authorization = '' }: { authorization?: string }, token: string): boolean {
  // Digests have one length, which a comparison in constant time needs.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(authorization), digest(`Bearer ${token}`));
}

const refuseLargeBody = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError() {
    throw new ApiError(413, `The body is larger than the limit of ${MAX_BODY_BYTES / 1e6} MB.`);
  },
});

export const limitBody: MiddlewareHandler = (c, next) => {
  // The limit copies the request, and Node's own Request cannot copy the adapter's stand-in for one.
  const { url, method, headers, body } = c.req.raw;
  c.req.raw = new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
  return refuseLargeBody(c, next);
};

/** Undefined for an empty body. */
export async function readJson(c: Context): Promise<unknown> {
  const text = await c.req.text();
  if (text.trim() === '') return undefined;
  try {
    return JSON.parse(text) as unknown;
  } catch (error) {
    throw new ApiError(400, `The body is not JSON: ${messageOf(error)}`);
  }
}
