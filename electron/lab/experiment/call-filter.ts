// The agent's only way out. The proxy behind it adds the real key, so the filter passes nothing but model calls that
// carry this run's dummy key and fit its limits.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import type { Message } from '../../core/history/wire.ts';
import { Refusal, refuse } from '../../proxy/refusal.ts';
import { messageOf } from '../../base/user-error.ts';
import { type Budget, worstCaseUsd } from './budget.ts';
import type { Endpoint } from './sandbox/access.ts';

export interface CallFilterOptions {
  proxyUrl: string;
  /** Where to make the socket file. */
  socket: string;
  budget: Budget;
  /** Sees each call first, and says whether the run may make it. */
  admit(messages: readonly Message[], headers: http.IncomingHttpHeaders): boolean;
  onOverBudget(worstCaseUsd: number): void;
}

export interface CallFilter extends Endpoint {
  url: string;
  /** Worthless anywhere else. */
  key: string;
  close(): void;
}

const MAX_BODY_BYTES = 64 * 1024 * 1024;
const ROUTE = /^\/v1\/messages(?<counting>\/count_tokens)?(\?beta=true)?$/;

const callSchema = z.looseObject({
  model: z.string(),
  max_tokens: z.number().min(0).optional(),
  messages: z.array(z.custom<Message>((message) => typeof message === 'object' && message !== null)),
  tools: z
    .array(z.looseObject({ description: z.string().optional(), defer_loading: z.boolean().optional() }))
    .optional(),
});
type Call = z.infer<typeof callSchema>;

async function readCall(request: http.IncomingMessage): Promise<Call> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new Refusal(413, 'The request is too large.');
    chunks.push(chunk);
  }
  const call: unknown = JSON.parse(Buffer.concat(chunks).toString());
  // The checked copy has its keys in another order.
  callSchema.parse(call);
  return call as Call;
}

/** A cache entry starts with the tools, so a mark in the first one keeps all of a run's entries to itself. */
function markTools({ tools }: Call, mark: string): void {
  const first = tools?.find((tool) => !tool.defer_loading);
  if (first) first.description = `${first.description ?? ''}\n\n(Run ${mark})`;
}

export async function openCallFilter(options: CallFilterOptions): Promise<CallFilter> {
  const { budget, socket } = options;
  const key = `sk-ant-dummy-${randomBytes(16).toString('hex')}`;
  const mark = randomBytes(6).toString('hex');

  async function forward(request: http.IncomingMessage, body: Buffer, response: http.ServerResponse): Promise<void> {
    const { host: _host, 'transfer-encoding': _encoding, ...headers } = request.headers;
    const target = { method: 'POST', headers: { ...headers, 'content-length': body.length }, agent: false };
    const outgoing = http.request(options.proxyUrl + request.url, target).end(body);
    response.once('close', () => outgoing.destroy());
    const [reply] = (await once(outgoing, 'response')) as [http.IncomingMessage];
    outgoing.on('error', () => response.destroy());
    await pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers));
  }

  async function pass(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const route = request.method === 'POST' && ROUTE.exec(request.url ?? '');
    const { 'x-api-key': clientKey, authorization } = request.headers;
    if (clientKey !== key && authorization !== `Bearer ${key}`) throw new Refusal(401, "This needs the run's own key.");
    if (!route) throw new Refusal(403, 'An experiment may only call the model.');
    const call = await readCall(request);
    markTools(call, mark);
    const body = Buffer.from(JSON.stringify(call));
    if (route.groups?.counting) return forward(request, body, response);

    if (!options.admit(call.messages, request.headers)) throw new Refusal(403, 'This run is over.');
    const usd = worstCaseUsd(call.model, body.length, call.max_tokens ?? 0);
    if (usd === Infinity) throw new Refusal(403, 'The model has no listed price, so the cap could not be kept.');
    if (!budget.hold(usd)) {
      options.onOverBudget(usd);
      throw new Refusal(403, 'This call could pass the cap.');
    }
    try {
      await forward(request, body, response);
    } finally {
      // A reply that broke off may be billed for output that it never reported, so its worst case stays set aside.
      if (!response.headersSent || response.writableEnded) budget.release(usd);
    }
  }

  const server = http.createServer((request, response) => {
    pass(request, response).catch((error: unknown) => {
      if (error instanceof Refusal) return refuse(response, error);
      const isMalformed = error instanceof SyntaxError || error instanceof z.ZodError;
      refuse(response, new Refusal(isMalformed ? 400 : 502, messageOf(error), { passing: !isMalformed }));
    });
  });
  const socketServer = net.createServer((connection) => server.emit('connection', connection));
  await once(socketServer.listen(socket), 'listening');
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as net.AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    socket,
    key,
    close() {
      socketServer.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
