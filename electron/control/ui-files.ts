import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { ApiError } from '../../shared/api/route.ts';

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2'],
]);

/** The bundler's names only. No part starts with a dot and nothing is decoded, so no path leaves the folder. */
const BUILT_NAME = /^(\/[\w-][\w.-]*)+$/;

/** These files hold no data, so they need no token. */
export async function serveUiFile(uiDir: string | undefined, path: string, response: ServerResponse): Promise<void> {
  const name = path === '/' ? '/index.html' : path;
  const type = BUILT_NAME.test(name) ? CONTENT_TYPES.get(extname(name)) : undefined;
  const body = uiDir && type ? await readFile(join(uiDir, name)).catch(() => undefined) : undefined;
  if (!body) {
    throw new ApiError(404, path === '/' ? 'The UI is not built. Run `npm run build`.' : 'There is no such file.');
  }
  // An asset's name holds the hash of its content.
  if (name.startsWith('/assets/')) response.setHeader('cache-control', 'max-age=31536000, immutable');
  response.writeHead(200, { 'content-type': type, 'content-length': body.length }).end(body);
}
