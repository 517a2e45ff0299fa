// Everything that arrives on a client's port: guarded, then answered by the service itself or forwarded.
import type { IncomingHttpHeaders, IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { isLoopbackPort } from '../base/loopback.ts';
import { CLIENT_NAMES, type ClientId } from '../../shared/clients.ts';
import { ALL_CLIENTS, CLIENTS } from '../clients/registry.ts';
import { carriesToken } from '../control/request.ts';
import { foreignRequestReason } from '../proxy/guard.ts';
import type { Forward } from '../proxy/proxy.ts';
import { Refusal, refuse, sendJson } from '../proxy/refusal.ts';
import type { Activity } from './activity.ts';
import { type Health, sign } from '../instance/own-routes-client.ts';
import { OWN_PREFIX } from '../install/addresses.ts';
import { readRunPath, type Run } from '../instance/run-link.ts';
import { messageOf } from '../base/user-error.ts';

/** Gives the JSON to answer with, or nothing where it answers by itself. A promise of it must not be rejected. */
export type OwnRoute = (query: URLSearchParams, response: ServerResponse) => object | void;

export interface ProxyRouterOptions {
  client: ClientId;
  /** All of the service's own, to which no upstream may lead back. */
  ports(): readonly number[];
  token: string;
  activity: Activity;
  forward: Forward;
  /** Undefined where the user has chosen none: the provider's own then follows from the credential. */
  upstream(headers: IncomingHttpHeaders, run: Run | undefined): string | undefined;
  health(): Omit<Health, 'service' | 'proof'>;
  /** By name. Each takes a POST with the token. */
  ownRoutes: Record<string, OwnRoute>;
  onFault(error: unknown): void;
}

export function createProxyRouter(options: ProxyRouterOptions): RequestListener {
  const { client, token } = options;
  const { provider } = CLIENTS[client];

  function admit(request: IncomingMessage, response: ServerResponse): void {
    const { url = '' } = request;
    const foreign = foreignRequestReason(request.headers);
    if (foreign) throw new Refusal(403, foreign);
    if (!url.startsWith('/')) throw new Refusal(400, 'Plateau is a base URL, not a general proxy.');
    const isOwn = url.startsWith(OWN_PREFIX);
    const run = isOwn ? readRunPath(token, url) : undefined;
    if (isOwn && !run) return answer(request, response, new URL(url, 'http://localhost'));
    refuseOtherClients(client, request.headers);
    const upstream = options.upstream(request.headers, run) ?? provider.upstreamFor(request.headers);
    if (options.ports().some((port) => isLoopbackPort(upstream, port))) {
      throw new Refusal(508, `Plateau's upstream is its own address. Change it in Settings or with \`--upstream\`.`);
    }
    if (!run) options.activity.callers.add(client);
    options.activity.track(response, run?.id, provider.sessionIn(request.headers) ?? null);
    const path = run?.rest ?? url;
    const isBelowBase = path.startsWith(`${provider.basePath}/`);
    options.forward(request, response, { upstream, path: isBelowBase ? path.slice(provider.basePath.length) : path });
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
    if (result instanceof Promise) void result.then((settled: object) => sendJson(response, settled));
    else if (result) sendJson(response, result);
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

/** A client that has been pointed at another's port by mistake must not have its credential sent to that one's upstream. */
function refuseOtherClients(client: ClientId, headers: IncomingHttpHeaders): void {
  if (CLIENTS[client].provider.recognises(headers)) return;
  const other = ALL_CLIENTS.find(({ provider }) => provider.recognises(headers));
  if (!other) return;
  const [ours, theirs] = [CLIENT_NAMES[client].name, CLIENT_NAMES[other.id].name];
  throw new Refusal(
    400,
    `This port of Plateau's serves ${ours}. For ${theirs}, run \`plateau connect --client ${other.id}\`.`,
  );
}
