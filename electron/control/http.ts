// The control port: the API behind its token, and the built UI.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { EVENTS_ROUTE } from '../../shared/api/client.ts';
import type { Change } from '../../shared/api/events.ts';
import { EVERYTHING_CHANGED } from '../../shared/api/events.ts';
import { EXPORT_ROUTE, exportRequestSchema } from '../../shared/api/history.ts';
import { API_PREFIX, ApiError } from '../../shared/api/route.ts';
import { foreignRequestReason } from '../proxy/guard.ts';
import { sendJson } from '../proxy/refusal.ts';
import { messageOf, UserError } from '../base/user-error.ts';
import { StorageError } from '../store/problems.ts';
import { aroundRewrites } from '../store/rewrite.ts';
import type { ControlContext } from './context.ts';
import { exportLedger } from '../accounting/export.ts';
import { giveWay } from '../accounting/give-way.ts';
import type { Handler } from './handler.ts';
import { checkInput } from './handler.ts';
import { carriesToken, readJson } from './request.ts';
import { serveUiFile } from './ui-files.ts';

export interface ListenerOptions {
  token: string;
  uiDir: string | undefined;
  handlers: readonly Handler[];
  context: ControlContext;
}

const SAFETY_HEADERS = new Map([
  [
    'content-security-policy',
    // Inline styles are how React and the charts size things. No inline script runs.
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; " +
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'no-referrer'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

/** Without it, Excel reads a CSV file in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\uFEFF';

export function createListener({ token, uiDir, handlers, context }: ListenerOptions): RequestListener {
  const byName = new Map(handlers.map((handler) => [handler.name, handler]));
  const streams = new Set<ServerResponse>();
  context.stopping.addEventListener('abort', () => {
    for (const stream of streams) stream.end();
    streams.clear();
  });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const foreign = foreignRequestReason(request.headers);
    if (foreign) throw new ApiError(403, foreign);
    const [path = '/'] = (request.url ?? '/').split('?', 1);
    if (!path.startsWith('/api/')) {
      requireMethod(request, response, ['GET', 'HEAD']);
      return serveUiFile(uiDir, path, response);
    }
    if (!carriesToken(request.headers, token)) {
      response.setHeader('www-authenticate', 'Bearer');
      throw new ApiError(401, 'The token is missing or wrong. Run `plateau open` for a link that has it.');
    }
    if (context.stopping.aborted) {
      // On a kept connection the client would never reach the service that took over the port.
      response.setHeader('connection', 'close');
      throw new ApiError(503, 'The service is stopping. Try again in a moment.');
    }
    const name = path.startsWith(API_PREFIX) ? path.slice(API_PREFIX.length) : '';
    if (name === EVENTS_ROUTE) {
      requireMethod(request, response, ['GET']);
      return streamChanges(response, streams, context);
    }
    const handler = byName.get(name);
    if (!handler && name !== EXPORT_ROUTE) throw new ApiError(404, 'This version of Plateau has no such route.');
    requireMethod(request, response, ['POST']);
    const input = await readJson(request);
    if (!handler) return sendExport(response, input, context);
    const output = await aroundRewrites(context.store, () => handler.run(input));
    if (output === undefined) response.writeHead(204).end();
    else sendJson(response, output as object);
  }

  return (request, response) => {
    response.setHeaders(SAFETY_HEADERS);
    answer(request, response).catch((error: unknown) => sendFailure(response, error));
  };
}

function requireMethod(request: IncomingMessage, response: ServerResponse, allowed: string[]): void {
  if (allowed.includes(request.method ?? '')) return;
  response.setHeader('allow', allowed.join(', '));
  throw new ApiError(405, `Use ${allowed.join(' or ')}.`);
}

function sendFailure(response: ServerResponse, error: unknown): void {
  // A file that is cut short must not look complete.
  if (response.headersSent) return void response.destroy();
  const status = statusOf(error);
  const message = status === 500 ? `Plateau failed: ${messageOf(error)}` : messageOf(error);
  sendJson(response, { error: { message } }, status);
}

function statusOf(error: unknown): number {
  if (error instanceof ApiError) return error.status;
  if (error instanceof StorageError) return 503;
  return error instanceof UserError ? 409 : 500;
}

function streamChanges(response: ServerResponse, streams: Set<ServerResponse>, { events }: ControlContext): void {
  let behind = false;
  const send = (change: Change): void => {
    // A page that is not reading, as in a frozen tab, must not fill our memory. It catches up in one event.
    if (response.writableNeedDrain) behind = true;
    else if (!response.writableEnded) response.write(`data: ${JSON.stringify(change)}\n\n`);
  };
  const unsubscribe = events.subscribe(send);
  streams.add(response);
  response.on('drain', () => {
    if (behind) send(EVERYTHING_CHANGED);
    behind = false;
  });
  response.on('close', () => {
    unsubscribe();
    streams.delete(response);
  });
  response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
  send(EVERYTHING_CHANGED);
}

async function sendExport(response: ServerResponse, input: unknown, context: ControlContext): Promise<void> {
  const request = checkInput(exportRequestSchema, input);
  const isCsv = request.format === 'csv';
  response.writeHead(200, { 'content-type': `${isCsv ? 'text/csv' : 'application/json'}; charset=utf-8` });
  await pipeline(async function* () {
    if (isCsv) yield BYTE_ORDER_MARK;
    for (const piece of exportLedger(context.store, request)) {
      yield piece;
      await giveWay(context.stopping);
    }
  }, response);
}
