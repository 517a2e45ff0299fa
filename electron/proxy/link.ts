import { once } from 'node:events';
import http, { type ClientRequest } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { type ConnectionOptions, TLSSocket } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { HttpsProxyAgent } from 'https-proxy-agent';

/** After a longer pause, or a sleep, a pooled connection may be dead with no sign of it, and the network another. */
const STALE_AFTER_MS = 60_000;
const CONNECT_WITHIN_MS = 20_000;

/** Node drops a socket that has bytes waiting when a request takes it, and a near proxy's handshake can be such bytes. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(...args: Parameters<HttpsProxyAgent<string>['connect']>): Promise<Socket> {
    const socket = await super.connect(...args);
    if (!(socket instanceof TLSSocket)) return socket;
    try {
      await once(socket, 'secureConnect', { signal: AbortSignal.timeout(CONNECT_WITHIN_MS) });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }
}

/** A pool of connections to one upstream, direct or through a proxy. */
export class Link {
  /** With no credential in it. */
  readonly description: string;
  /** By the real time, which runs on through a sleep, as timers do not. */
  #usedAt = Date.now();
  readonly #transport: typeof http | typeof https;
  readonly #options: https.RequestOptions & { agent: http.Agent };
  readonly #prefix: string;
  readonly #headers: string[];

  constructor(target: URL, proxy: URL | null, tls: ConnectionOptions) {
    // A proxy tunnels to an https:// upstream, and is itself asked for an http:// one (RFC 9112, section 3.2.2).
    const asksProxy = proxy !== null && target.protocol === 'http:';
    const { protocol, hostname, port, auth } = urlToHttpOptions(asksProxy ? proxy : target);
    const pooling = { keepAlive: true, keepAliveMsecs: 15_000, noDelay: true, timeout: STALE_AFTER_MS, ...tls };
    this.description = proxy ? `${target.origin} through the proxy ${proxy.host}` : target.origin;
    this.#transport = protocol === 'https:' ? https : http;
    const agent = proxy && !asksProxy ? new TunnelAgent(proxy, pooling) : new this.#transport.Agent(pooling);
    this.#options = { protocol, hostname, port, agent, ...tls };
    this.#prefix = (asksProxy ? target.origin : '') + target.pathname.replace(/\/+$/, '');
    this.#headers = ['Host', target.host];
    if (auth) this.#headers.push('Proxy-Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  }

  get isStale(): boolean {
    return Math.abs(Date.now() - this.#usedAt) > STALE_AFTER_MS;
  }

  request(method: string | undefined, path: string, headers: string[]): ClientRequest {
    const request = this.#transport.request({
      ...this.#options,
      method,
      path: this.#prefix + path,
      headers: [...this.#headers, ...headers],
    });
    if (!request.reusedSocket) limitConnecting(request);
    return request.once('close', () => (this.#usedAt = Date.now()));
  }

  /** Streams under way go on, and their connections close after them. */
  close(): void {
    const { agent } = this.#options;
    agent.maxFreeSockets = 0;
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  }
}

/** Once connected there is no limit: a reply may take an hour, and the client decides when to give up. */
function limitConnecting(request: ClientRequest): void {
  const giveUp = (): void => {
    // With no socket yet, as while a proxy stays silent, `destroy` alone would tell nobody.
    request.emit('error', Object.assign(new Error('connecting timed out'), { code: 'ETIMEDOUT' }));
    request.destroy();
  };
  const timer = setTimeout(giveUp, CONNECT_WITHIN_MS).unref();
  const stop = (): void => clearTimeout(timer);
  request.once('close', stop).once('socket', (socket) => (socket.connecting ? socket.once('connect', stop) : stop()));
}
