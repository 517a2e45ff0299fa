import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal, refuse } from '../proxy/refusal.ts';

/** Longer than any client keeps an idle connection, so that none is closed just as a request is sent on it. */
const KEEP_ALIVE_MS = 10 * 60_000;
/** Connections past the limit that are still accepted, only to be told why they are refused. */
const ROOM_TO_REFUSE = 200;
/** How long a draining server waits for a request on a new connection. Browsers open some that they never use. */
const FIRST_REQUEST_WITHIN_MS = 1000;

/** An HTTP server on loopback that can give up its port without cutting a stream. */
export class Listener {
  connections = 0;
  port = 0;
  readonly #server: Server;
  /** Requests that came before `serve`, while the service was still being put together. */
  readonly #early: Parameters<RequestListener>[] = [];
  #onRequest: RequestListener = (...exchange) => void this.#early.push(exchange);
  #requests = 0;
  #drained: PromiseWithResolvers<void> | undefined;

  constructor(maxConnections: number) {
    const tooMany = new Refusal(503, `Plateau is at its limit of ${maxConnections} connections.`, { passing: true });
    this.#server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      this.#requests++;
      response.once('close', () => {
        this.#requests--;
        this.#windDown();
      });
      if (this.connections <= maxConnections) return this.#onRequest(request, response);
      refuse(response.setHeader('connection', 'close'), tooMany);
    });
    this.#server.maxConnections = maxConnections + ROOM_TO_REFUSE;
    this.#server.on('connection', (socket) => {
      this.connections++;
      socket.once('close', () => {
        this.connections--;
        this.#windDown();
      });
    });
  }

  serve(onRequest: RequestListener): void {
    this.#onRequest = onRequest;
    for (const exchange of this.#early.splice(0)) onRequest(...exchange);
  }

  async listen(port: number): Promise<void> {
    await once(this.#server.listen(port, '127.0.0.1'), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
    // Such as running out of descriptors while accepting, which must cost that connection and not the service.
    this.#server.on('error', () => {});
  }

  /** Frees the port at once, and resolves when the requests under way have ended. */
  drain(): Promise<void> {
    this.#drained ??= Promise.withResolvers();
    this.#server.close();
    this.#windDown();
    return this.#drained.promise;
  }

  cutConnections(): void {
    this.#server.closeAllConnections();
  }

  #windDown(): void {
    if (!this.#drained) return;
    if (this.connections === 0) return this.#drained.resolve();
    this.#server.closeIdleConnections();
    setTimeout(() => this.#requests === 0 && this.cutConnections(), FIRST_REQUEST_WITHIN_MS).unref();
  }
}
