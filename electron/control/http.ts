// The control port: the API behind its token, and the built UI.
import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { EVENTS_ROUTE } from '../../shared/api/client.ts';
import { EXPORT_ROUTE } from '../../shared/api/history.ts';
import { API_PREFIX, ApiError } from '../../shared/api/route.ts';
import { messageOf, UserError } from '../base/user-error.ts';
import { foreignRequestReason } from '../proxy/guard.ts';
import { sendJson } from '../proxy/refusal.ts';
import { StorageError } from '../store/problems.ts';
import { aroundRewrites } from '../store/rewrite.ts';
import type { ControlContext } from './support/context.ts';
import type { Handler } from './support/handler.ts';
import { carriesToken, limitBody, readJson } from './request.ts';
import { streamChanges, streamExport } from './streams.ts';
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

export function createListener(options: ListenerOptions): RequestListener {
  const answer = getRequestListener(createApp(options).fetch, {
    // The process is shared with the proxy and the app, which must keep Node's own Request and Response.
    overrideGlobalObjects: false,
    // For a path that the adapter cannot make a URL of.
    errorHandler: () => Response.json({ error: { message: 'There is no such file.' } }, { status: 404 }),
  });
  // Ahead of the adapter, which answers a malformed Host by itself.
  return (request, response) => {
    response.setHeaders(SAFETY_HEADERS);
    const message = foreignRequestReason(request.headers);
    if (message) sendJson(response, { error: { message } }, 403);
    else void answer(request, response);
  };
}

function createApp({ token, uiDir, handlers, context }: ListenerOptions): Hono {
  const app = new Hono().onError(answerFailure);
  app.use('/api/:rest{.*}', async (c, next) => {
    if (!carriesToken(c.req.header(), token)) {
      c.header('www-authenticate', 'Bearer');
      throw new ApiError(401, 'The token is missing or wrong. Run `plateau open` for a link that has it.');
    }
    if (context.stopping.aborted) {
      // On a kept connection the client would never reach the service that took over the port.
      c.header('connection', 'close');
      throw new ApiError(503, 'The service is stopping. Try again in a moment.');
    }
    await next();
  });
  app.all(API_PREFIX + EVENTS_ROUTE, allow('GET'), (c) => streamChanges(c, context));
  app.all(API_PREFIX + EXPORT_ROUTE, allow('POST'), limitBody, async (c) =>
    streamExport(c, await readJson(c), context),
  );
  for (const handler of handlers) {
    app.all(API_PREFIX + handler.name, allow('POST'), limitBody, async (c) => {
      const input = await readJson(c);
      const output = await aroundRewrites(context.store, () => handler.run(input));
      return output === undefined ? c.body(null, 204) : c.json(output);
    });
  }
  app.all('/api/:rest{.*}', () => {
    throw new ApiError(404, 'This version of Plateau has no such route.');
  });
  return app.all('*', allow('GET', 'HEAD'), (c) => serveUiFile(c, uiDir));
}

function allow(...methods: string[]): MiddlewareHandler {
  return (c, next) => {
    if (methods.includes(c.req.method)) return next();
    c.header('allow', methods.join(', '));
    throw new ApiError(405, `Use ${methods.join(' or ')}.`);
  };
}

function answerFailure(error: Error, c: Context): Response {
  const status = statusOf(error);
  const message = status === 500 ? `Plateau failed: ${messageOf(error)}` : messageOf(error);
  return c.json({ error: { message } }, status);
}

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof ApiError) return error.status as ContentfulStatusCode;
  if (error instanceof StorageError) return 503;
  return error instanceof UserError ? 409 : 500;
}
