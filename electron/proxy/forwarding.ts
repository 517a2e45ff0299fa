import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../base/user-error.ts';
import { CREDENTIAL_HEADERS, endToEndHeaders } from './headers.ts';
import type { Link } from './link.ts';
import { Refusal, refuse } from './refusal.ts';
import { proxyRefused, unreachable } from './unreachable.ts';
import type { Upstreams } from './upstream.ts';

export interface Destination {
  upstream: string;
  /** Below the upstream's prefix, with the query. */
  path: string;
}

export interface ForwardingContext {
  upstreams: Upstreams;
  /** Sent in place of the client's credential. */
  apiKey?: string | undefined;
  onUnreachable(message: string, request: IncomingMessage): void;
}

export interface Sending {
  /** Undefined streams the client's body on as it comes. `isDecoded` drops the client's content encoding. */
  body?: { pieces: readonly Buffer[]; isDecoded: boolean };
  onSent?: () => void;
  onReply(reply: IncomingMessage): void;
  /** Just before the client is told that no reply came. */
  onFailure?: () => void;
}

/** A client's request on its way upstream. It is aborted when the client leaves. */
export class Forwarding {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly #destination: Destination;
  readonly #context: ForwardingContext;
  #outgoing: ClientRequest | undefined;
  #hasClosed = false;
  #unwritten = 0;
  #onDoneWithBody: (() => void) | undefined;

  constructor(
    request: IncomingMessage,
    response: ServerResponse,
    destination: Destination,
    context: ForwardingContext,
  ) {
    this.request = request;
    this.response = response;
    this.#destination = destination;
    this.#context = context;
    response.once('close', () => {
      this.#hasClosed = true;
      if (!response.writableEnded || !this.#outgoing?.writableFinished) this.#outgoing?.destroy();
      if (this.#unwritten === 0) this.#onDoneWithBody?.();
    });
  }

  get hasClosed(): boolean {
    return this.#hasClosed;
  }

  /** Calls back when the forwarding closes, unless a socket may still be reading the body then. */
  whenDoneWithBody(done: () => void): void {
    this.#onDoneWithBody = done;
  }

  send(sending: Sending): void {
    const link = this.#context.upstreams.linkTo(this.#destination.upstream);
    if (!(link instanceof Promise)) return this.#sendOn(link, sending);
    link
      .then((opened) => this.#sendOn(opened, sending))
      .catch((error) => this.#fail(new Refusal(502, `Plateau cannot connect: ${messageOf(error)}`), sending));
  }

  #sendOn(link: Link, sending: Sending): void {
    if (this.#hasClosed) return;
    const outgoing = link.request(this.request.method, this.#destination.path, this.#headersFor(sending.body));
    this.#outgoing = outgoing;
    let isSettled = false;
    const fail = (refusal: Refusal): void => {
      if (!isSettled) this.#fail(refusal, sending, !outgoing.reusedSocket);
      isSettled = true;
    };
    outgoing.on('error', (error) => fail(unreachable(link.description, error)));
    outgoing.once('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) fail(proxyRefused(link.description, statusCode));
    });
    outgoing.once('response', (reply) => {
      if (isSettled) return void reply.destroy();
      isSettled = true;
      try {
        sending.onReply(reply);
      } catch (error) {
        // Node reads some status lines and headers that it will not write.
        reply.destroy();
        this.#fail(
          new Refusal(502, `Plateau cannot relay the reply of ${link.description}: ${messageOf(error)}`),
          sending,
        );
      }
    });
    if (!sending.body) return void this.request.pipe(outgoing);
    // Corked, so that the head and all the pieces leave in one system call, with no copy made.
    outgoing.cork();
    this.#unwritten++;
    for (const piece of sending.body.pieces) outgoing.write(piece);
    outgoing.end(() => {
      this.#unwritten--;
      sending.onSent?.();
    });
  }

  #headersFor(body: Sending['body']): string[] {
    const { apiKey } = this.#context;
    const leaveOut = ['host', 'expect', ...(apiKey ? CREDENTIAL_HEADERS : [])];
    if (body) leaveOut.push('content-length');
    if (body?.isDecoded) leaveOut.push('content-encoding');
    const headers = endToEndHeaders(this.request, leaveOut);
    if (apiKey) headers.push('x-api-key', apiKey);
    if (body) headers.push('Content-Length', String(body.pieces.reduce((sum, piece) => sum + piece.length, 0)));
    else if (this.request.headers['transfer-encoding']) headers.push('Transfer-Encoding', 'chunked');
    return headers;
  }

  /** A pooled connection that had gone stale is no news: the client's retry mends it. */
  #fail(refusal: Refusal, sending: Sending, isNews = true): void {
    if (this.#hasClosed) return;
    this.#context.upstreams.drop();
    sending.onFailure?.();
    if (isNews) this.#context.onUnreachable(refusal.message, this.request);
    this.request.unpipe().resume();
    refuse(this.response, refusal);
  }
}
