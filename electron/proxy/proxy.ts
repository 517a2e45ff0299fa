import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Incident } from '../../shared/calls.ts';
import { SILENT_UPSTREAM } from '../../shared/failures.ts';
import type { Work } from '../core/work.ts';
import type { ApiBody, ApiCall, Provider } from '../clients/interfaces/provider.ts';
import type { Engine, Exchange } from '../core/engine/ports.ts';
import { messageOf } from '../base/user-error.ts';
import { type Body, BodyPool, unpooled } from './body-pool.ts';
import { driveExchange } from './drive-exchange.ts';
import { isEncoded } from './encoding.ts';
import { LIMITS, type Limits } from './limits.ts';
import { Pacer } from './pacer.ts';
import { Refusal, refuse } from './refusal.ts';
import { relay } from './relay.ts';
import { BodyBudget, decodeBody, readBody } from './request-body.ts';
import { type Destination, Forwarding, type ForwardingContext } from './forwarding.ts';
import type { Upstreams } from './upstream.ts';

export interface ProxyOptions {
  provider: Provider;
  engine: Pick<Engine<ApiCall, ApiBody>, 'prepare'>;
  upstreams: Upstreams;
  timeOf(headers: IncomingHttpHeaders): number;
  report(incident: Omit<Incident, 'at'>): void;
  apiKey?: string | undefined;
  limits?: Limits | undefined;
}

export type Forward = (request: IncomingMessage, response: ServerResponse, destination: Destination) => void;

const NO_SOCKETS = new Refusal(426, 'Plateau takes whole requests over HTTP, and no WebSocket.');

export function createProxy(options: ProxyOptions): Forward {
  const { provider, limits = LIMITS } = options;
  const sessionOf = ({ headers }: IncomingMessage): string | null => provider.sessionIn(headers) ?? null;
  const budget = new BodyBudget(limits);
  const pool = new BodyPool();
  // Apart, so that no call waits behind work that can wait.
  const [preparing, background] = [new Pacer(), new Pacer()];
  const report = (kind: Incident['kind'], message: string, request: IncomingMessage): void =>
    options.report({ kind, message, sessionId: sessionOf(request) });
  const context: ForwardingContext = {
    upstreams: options.upstreams,
    apiKey: options.apiKey,
    onUnreachable: (message, request) => report('upstream', message, request),
  };

  function passUnread(forwarding: Forwarding, body?: Buffer): void {
    forwarding.send({
      body: body && { pieces: [body], isDecoded: false },
      onReply: (reply) => relay(reply, forwarding.response),
    });
  }

  function refuseAtLimit({ request, response }: Forwarding, refusal: Refusal): void {
    report('limit', refusal.message, request);
    refuse(response, refusal);
  }

  function* throughEngine(
    forwarding: Forwarding,
    route: ApiCall['route'],
    clientBytes: Buffer,
    body: Body,
  ): Work<void> {
    if (forwarding.hasClosed) return;
    const { request } = forwarding;
    const onFault = (error: unknown): void =>
      report('internal-error', `A call went through despite a fault in Plateau: ${messageOf(error)}`, request);
    let exchange: Exchange<ApiBody>;
    try {
      exchange = yield* options.engine.prepare({
        route,
        headers: request.headers,
        body: body.bytes,
        holdBody: body.hold,
        at: options.timeOf(request.headers),
      });
    } catch (error) {
      onFault(error);
      return passUnread(forwarding, clientBytes);
    }
    if (forwarding.hasClosed) return;
    if (exchange.refusal) return refuseAtLimit(forwarding, new Refusal(400, exchange.refusal));
    driveExchange(forwarding, exchange, {
      provider,
      clientBytes,
      isBilled: route === 'reply',
      ownKey: options.apiKey,
      silentMs: limits.silentMs,
      onSilence: () => report('upstream', SILENT_UPSTREAM, request),
      onFault,
      inBackground: (work) => background.run(null, work),
    });
  }

  return (request, response, destination) => {
    // A socket would carry only what is new in each request, and a checkpoint needs the whole history.
    if (provider.triesSockets && request.headers.upgrade) return refuse(response, NO_SOCKETS);
    const forwarding = new Forwarding(request, response, destination, context);
    const route = request.method === 'POST' && provider.routeOf(destination.path);
    if (!route) return passUnread(forwarding);
    const allowance = budget.open();
    response.once('close', allowance.release);
    readBody(request, allowance, pool, (sent) => {
      if (sent instanceof Refusal) return refuseAtLimit(forwarding, sent);
      forwarding.whenDoneWithBody(sent.hold());
      const pass = (body: Body): void =>
        preparing.run(
          sessionOf(request) ?? '',
          whileHeld(body.hold(), throughEngine(forwarding, route, sent.bytes, body)),
        );
      const encoding = request.headers['content-encoding'];
      if (!isEncoded(encoding)) return pass(sent);
      // Never released: a decoder that is cut short may still be reading, on another thread.
      sent.hold();
      decodeBody(sent.bytes, encoding, allowance, (decoded) => {
        if (forwarding.hasClosed) return allowance.release();
        if (decoded instanceof Refusal) return refuseAtLimit(forwarding, decoded);
        return decoded ? pass(unpooled(decoded)) : passUnread(forwarding, sent.bytes);
      });
    });
  };
}

function* whileHeld(release: () => void, work: Work<void>): Work<void> {
  yield* work;
  release();
}
