// Bare HTTP on loopback, for tests that care about bytes and timing on the wire.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, request, type ServerResponse } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onCleanUp } from './service.ts';

export async function listen(server: Server, port = 0): Promise<number> {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onCleanUp(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** An upstream that answers as it is told, once it has the whole request. */
export async function bareUpstream(
  answer: (response: ServerResponse, request: IncomingMessage, body: Buffer) => unknown,
  { keep = true } = {},
) {
  const received: { request: IncomingMessage; body: Buffer }[] = [];
  const server = createServer((incoming, response) => {
    buffer(incoming).then(
      (body) => {
        if (keep) received.push({ request: incoming, body });
        answer(response, incoming, body);
      },
      () => {},
    );
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, received };
}

export const SMALL_CALL = JSON.stringify({
  model: 'claude-opus-5-6',
  max_tokens: 100,
  stream: true,
  messages: [{ role: 'user', content: 'Hello' }],
});

export interface Call {
  method?: string;
  path?: string;
  /** Added to a session id and a dummy key. */
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
}

/** Resolves when the reply's head has come. */
export async function open(base: string, call: Call = {}): Promise<IncomingMessage> {
  const { method = 'POST', path = '/v1/messages?beta=true', body = method === 'POST' ? SMALL_CALL : undefined } = call;
  const headers = { 'x-claude-code-session-id': 'session-1', 'x-api-key': 'dummy-key', ...call.headers };
  const outgoing = request(base + path, { method, headers: { connection: 'keep-alive', ...headers }, agent: false });
  const [reply] = await once(outgoing.on('error', () => {}).end(body), 'response');
  return reply;
}

/** `complete` is false where the reply was cut. */
export async function readReply(reply: IncomingMessage) {
  const chunks: Buffer[] = [];
  reply.on('data', (chunk) => chunks.push(chunk)).on('error', () => {});
  await new Promise((resolve) => reply.once('close', resolve).resume());
  const bytes = Buffer.concat(chunks);
  const { statusCode: status, headers, rawHeaders, complete } = reply;
  return { status, headers, rawHeaders, complete, bytes, text: bytes.toString() };
}

export async function send(base: string, call?: Call) {
  return readReply(await open(base, call));
}

export const STREAM = { 'content-type': 'text/event-stream' };

export function events(...list: { type: string; [field: string]: unknown }[]): string {
  return list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

export const OPENING = events({
  type: 'message_start',
  message: { model: 'claude-opus-5-6', usage: { input_tokens: 10, cache_read_input_tokens: 500, output_tokens: 1 } },
});

export const ENDING = events(
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 42 } },
  { type: 'message_stop' },
);

export function answerInFull(response: ServerResponse) {
  response.writeHead(200, STREAM).end(OPENING + ENDING);
}

/** An upstream whose replies stop after their opening, until `finish` is called. Later ones are whole. */
export async function pausingUpstream() {
  const { promise, resolve } = Promise.withResolvers<void>();
  const upstream = await bareUpstream(async (response) => {
    response.writeHead(200, STREAM).write(OPENING);
    await promise;
    response.end(ENDING);
  });
  return { ...upstream, finish: resolve };
}
