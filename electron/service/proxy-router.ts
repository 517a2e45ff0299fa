// Everything that arrives on the proxy's port: guarded, then answered by the service itself or forwarded.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { isLoopbackPort } from '../base/loopback.ts';
import { carriesToken } from '../control/request.ts';
import { foreignRequestReason } from '../proxy/guard.ts';
import { type Forward, sessionOf } from '../proxy/proxy.ts';
import { Refusal, refuse, sendJson } from '../proxy/refusal.ts';
import type { Activity } from './activity.ts';
import { type Health, sign } from '../instance/own-routes-client.ts';
import { OWN_PREFIX } from '../install/addresses.ts';
import { readRunPath } from '../instance/run-link.ts';
import { messageOf } from '../base/user-error.ts';

/** Gives the JSON to answer with, or nothing where it answers by itself. */
export type OwnRoute = (query: URLSearchParams, response: ServerResponse) => object | void;

export interface ProxyRouterOptions {
  port: number;
  token: string;
  activity: Activity;
  forward: Forward;
  upstream(): string;
  health(): Omit<Health, 'service' | 'proof'>;
  /** By name. Each takes a POST with the token. */
  ownRoutes: Record<string, OwnRoute>;
  onFault(error: unknown): void;
}

export function createProxyRouter(options: ProxyRouterOptions): RequestListener {
  const { token } = options;

  function admit(request: IncomingMessage, response: ServerResponse): void {
    const { url = '' } = request;
    const foreign = foreignRequestReason(request.headers);
    if (foreign) throw new Refusal(403, foreign);
    if (!url.startsWith('/')) throw new Refusal(400, 'Plateau is a base URL, not a general proxy.');
    const isOwn = url.startsWith(OWN_PREFIX);
    const run = isOwn ? readRunPath(token, url) : undefined;
    if (isOwn && !run) return answer(request, response, new URL(url, 'http://localhost'));
    const upstream = run?.gateway ?? options.upstream();
    if (isLoopbackPort(upstream, options.port)) {
      throw new Refusal(508, `Plateau's upstream is its own address. Change it in Settings or with \`--upstream\`.`);
    }
    options.activity.track(response, run?.id, sessionOf(request));
    options.forward(request, response, { upstream, path: run?.rest ?? url });
  }

  function answer(request: IncomingMessage, response: ServerResponse, { pathname, searchParams }: URL): void {
    const name = pathname.slice(OWN_PREFIX.length);
    const health = options.health();
    if (name === 'health') {
      const proof = sign(token, 'health', searchParams.get('challenge') ?? '');
      return sendJson(response, { service: 'plateau', proof, ...health } satisfies Health);
    }
    // Not 404, which Claude Code takes for a missing model.
    if (name.startsWith('run/')) throw new Refusal(403, "Plateau's data was reset. Start `plateau run` again.");
    const route = request.method === 'POST' && Object.hasOwn(options.ownRoutes, name) && options.ownRoutes[name];
    if (!route) throw new Refusal(404, 'Plateau has no such route.');
    if (!(health.orphaned && name === 'release') && !carriesToken(request.headers, token)) {
      throw new Refusal(401, "This needs Plateau's token.");
    }
    const result = route(searchParams, response);
    if (result) sendJson(response, result);
  }

  return (request, response) => {
    try {
      admit(request, response);
    } catch (error) {
      if (error instanceof Refusal) return refuse(response, error);
      options.onFault(error);
      refuse(response, new Refusal(500, `A fault in Plateau: ${messageOf(error)}`, { passing: true }));
    }
  };
}
