// The routes that the service answers itself on the proxy's port, as their callers see them.
// One release hands over to the next through these, so a field may be added but never changed.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { STRATEGIES } from '../../shared/strategies.ts';
import { OWN_PREFIX } from '../install/addresses.ts';

const ANSWER_WITHIN_MS = 5000;

const healthSchema = z.object({
  service: z.literal('plateau'),
  /** The caller's challenge, signed with the token, so that the token is never sent to a stranger on the port. */
  proof: z.string(),
  pid: z.number(),
  version: z.string(),
  host: z.enum(['app', 'headless']),
  passThrough: z.boolean(),
  detached: z.boolean(),
  /** A pass-through service whose data folder has gone, and its token with it. It gives its port to whoever asks. */
  orphaned: z.boolean(),
  /** By client, the ports that it listens on. */
  ports: z.record(z.string(), z.number()).optional(),
  /** The clients that have called it outside a `plateau run`. */
  callers: z.array(z.string()).optional(),
});
export type Health = z.infer<typeof healthSchema>;

/** What a service that is taken over passes on. */
export const handoverSchema = z.object({
  /** Its `--upstream`. */
  upstream: z.string().optional(),
  /** Where its calls went, by whatever choice. */
  lastUpstream: z.string().optional(),
  strategy: z.enum(STRATEGIES).optional().catch(undefined),
  lastRequestAt: z.number().optional(),
  callers: z.array(z.string()).optional(),
  /** Codex's port, its `--codex-upstream`, and the gateway of its latest connection. */
  codex: z.object({ port: z.number(), upstream: z.string(), gateway: z.string().nullable() }).partial().optional(),
});
export type Handover = z.infer<typeof handoverSchema>;

export interface Address {
  port: number;
  token?: string;
}

export function sign(token: string, purpose: 'health' | 'run', text: string): string {
  return createHmac('sha256', token).update(`${purpose}:${text}`).digest('base64url').slice(0, 22);
}

/** Undefined where nothing listens on the port, or something other than Plateau. */
export async function askHealth(port: number, challenge = ''): Promise<Health | undefined> {
  try {
    return healthSchema.parse(await json(await openOwnRoute({ port }, 'GET', `health?challenge=${challenge}`)));
  } catch {
    return undefined;
  }
}

export function describePortHolder(health: Health | undefined): string {
  return health ? `a Plateau with another data folder (process ${health.pid})` : 'another program';
}

export async function tellService(address: Address, route: string): Promise<unknown> {
  const reply = await openOwnRoute(address, 'POST', route);
  const answer = await json(reply);
  if (reply.statusCode !== 200) throw new Error(`Plateau answered ${reply.statusCode} to "${route}".`);
  return answer;
}

/** It never uses a pooled connection, or a proxy from the environment. */
export async function openOwnRoute(
  { port, token }: Address,
  method: 'GET' | 'POST',
  route: string,
  signal = AbortSignal.timeout(ANSWER_WITHIN_MS),
): Promise<IncomingMessage> {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const call = request({ host: '127.0.0.1', port, method, path: OWN_PREFIX + route, headers, agent: false, signal });
  // An error after the reply has begun also reaches whoever reads the reply.
  call.on('error', () => {});
  const [reply] = await once(call.end(), 'response');
  return reply as IncomingMessage;
}
