import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { ApiError } from '../../shared/api/route.ts';

/** The bundler's names only. No part starts with a dot, so no path leaves the folder. */
const BUILT_NAME = /^(\/[\w-][\w.-]*)+\.(html|js|css|svg|png|woff2)$/;

/**
 * These files hold no data, so they need no token. They are read whole, not by the adapter's `serveStatic`: to stream
 * a file from the app's archive, Electron copies it to a temporary folder, which macOS clears under a running app.
 */
export async function serveUiFile(c: Context, uiDir: string | undefined): Promise<Response> {
  const { path } = c.req;
  const name = path === '/' ? '/index.html' : path;
  const body = uiDir && BUILT_NAME.test(name) && (await readFile(join(uiDir, name)).catch(() => undefined));
  if (!body) {
    throw new ApiError(
      404,
      path === '/' ? 'The UI is not built. Run `plateau open`, which builds it.' : 'There is no such file.',
    );
  }
  // An asset's name holds the hash of its content.
  if (name.startsWith('/assets/')) c.header('cache-control', 'max-age=31536000, immutable');
  c.header('content-type', getMimeType(name));
  return c.body(body, 200, { 'content-length': String(body.length) });
}
