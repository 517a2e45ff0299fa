// The routes that the service answers itself on the proxy's port, as their callers see them.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';

export const OWN_PREFIX = '/_plateau/';

const ANSWER_WITHIN_MS = 5000;

const healthSchema = z.object({
  service: z.literal('plateau'),
  instance: z.string(),
  pid: z.number(),
  version: z.string(),
  host: z.enum(['app', 'headless']),
  passThrough: z.boolean(),
});
export type Health = z.infer<typeof healthSchema>;

/** Undefined where nothing listens on the port, or something other than Plateau. */
export async function askHealth(port: number): Promise<Health | undefined> {
  try {
    return healthSchema.parse(await json(await callOwnRoute({ port }, 'health')));
  } catch {
    return undefined;
  }
}

/** With a token it is a POST. It never uses a pooled connection or a proxy from the environment. */
export async function callOwnRoute(
  { port, token }: { port: number; token?: string },
  route: string,
  signal = AbortSignal.timeout(ANSWER_WITHIN_MS),
): Promise<IncomingMessage> {
  const authorized = token ? { method: 'POST', headers: { authorization: `Bearer ${token}` } } : {};
  const call = request({ host: '127.0.0.1', port, path: OWN_PREFIX + route, agent: false, signal, ...authorized });
  // An error after the reply has begun also reaches whoever reads the reply.
  call.on('error', () => {});
  const [reply] = await once(call.end(), 'response');
  return reply as IncomingMessage;
}
