import http, { type ClientRequest } from 'node:http';
import https from 'node:https';
import type { ConnectionOptions } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { isLocalGateway, proxyFromSystem, proxyFromVariables, tlsOptions, type Variables } from './network.ts';

/** The way to one upstream. */
export interface Link {
  /** The upstream, and the proxy where there is one, with no credential. */
  description: string;
  request(method: string | undefined, path: string, headers: string[]): ClientRequest;
}

export interface NetworkSources {
  variables(): Variables;
  resolveProxy?: ((url: string) => Promise<string>) | undefined;
  /** The real time, which runs on through a sleep, as timers do not. */
  now?: () => number;
}

interface Pool {
  link: Link;
  agent: http.Agent;
  usedAt: number;
}

/** After a longer pause, or a sleep, a pooled connection may be dead with no sign of it, and the network another. */
const STALE_AFTER_MS = 60_000;
const CONNECT_WITHIN_MS = 20_000;

/** Keeps a pool of connections for each upstream in use. */
export class Upstreams {
  readonly #sources: NetworkSources;
  readonly #pools = new Map<string, Pool>();
  readonly #opening = new Map<string, Promise<Link>>();
  #tls: { key: string; options: ConnectionOptions } | undefined;

  constructor(sources: NetworkSources) {
    this.#sources = sources;
  }

  /** At once where the link is in use, as it is for nearly every call. */
  linkTo(upstream: string): Link | Promise<Link> {
    const pool = this.#pools.get(upstream);
    const now = this.#now();
    if (pool && Math.abs(now - pool.usedAt) < STALE_AFTER_MS) {
      pool.usedAt = now;
      return pool.link;
    }
    this.drop(upstream);
    const opening = this.#opening.get(upstream) ?? this.#open(upstream).finally(() => this.#opening.delete(upstream));
    this.#opening.set(upstream, opening);
    return opening;
  }

  /** The next call finds its way afresh. Streams under way go on. */
  drop(upstream?: string): void {
    for (const [key, { agent }] of this.#pools) {
      if (upstream !== undefined && key !== upstream) continue;
      this.#pools.delete(key);
      agent.maxFreeSockets = 0;
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    }
  }

  async #open(upstream: string): Promise<Link> {
    const target = new URL(upstream);
    const variables = isLocalGateway(target) ? undefined : this.#sources.variables();
    const proxy = variables ? await this.#proxyFor(target, variables) : null;
    const isSecure = target.protocol === 'https:';
    const tls = variables && (isSecure || proxy?.protocol === 'https:') ? this.#tlsFor(variables) : {};
    const transport = isSecure ? https : http;
    const pooling = { keepAlive: true, keepAliveMsecs: 15_000, noDelay: true, timeout: STALE_AFTER_MS, ...tls };
    const agent = proxy ? new HttpsProxyAgent(proxy, pooling) : new transport.Agent(pooling);
    const address = { host: target.hostname.replace(/^\[|\]$/g, ''), port: target.port, agent, ...tls };
    const prefix = target.pathname.replace(/\/+$/, '');
    const link: Link = {
      description: proxy ? `${target.origin} through the proxy ${proxy.host}` : target.origin,
      request(method, path, headers) {
        const request = transport.request({
          ...address,
          method,
          path: prefix + path,
          headers: ['Host', target.host, ...headers],
        });
        if (!request.reusedSocket) limitConnecting(request);
        return request;
      },
    };
    this.#pools.set(upstream, { link, agent, usedAt: this.#now() });
    return link;
  }

  async #proxyFor(target: URL, variables: Variables): Promise<URL | null> {
    const named = proxyFromVariables(target, variables);
    if (named !== undefined) return named;
    return proxyFromSystem((await this.#sources.resolveProxy?.(target.href)) ?? 'DIRECT');
  }

  /** Loading the trusted certificates takes tens of milliseconds, so it is done again only after a change. */
  #tlsFor(variables: Variables): ConnectionOptions {
    const key = JSON.stringify(variables);
    if (this.#tls?.key !== key) this.#tls = { key, options: tlsOptions(variables) };
    return this.#tls.options;
  }

  #now(): number {
    return (this.#sources.now ?? Date.now)();
  }
}

/** Once connected there is no limit: a reply may take an hour, and the client decides when to give up. */
function limitConnecting(request: ClientRequest): void {
  const giveUp = (): void => {
    const error = Object.assign(new Error('connecting timed out'), { code: 'ETIMEDOUT' });
    // With no socket yet, as while a proxy stays silent, `destroy` alone would tell nobody.
    request.emit('error', error);
    request.destroy();
  };
  const timer = setTimeout(giveUp, CONNECT_WITHIN_MS).unref();
  const stop = (): void => clearTimeout(timer);
  request.once('close', stop).once('socket', (socket) => (socket.connecting ? socket.once('connect', stop) : stop()));
}
