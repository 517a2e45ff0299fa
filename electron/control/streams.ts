// The two answers that come in pieces: the event stream, and the ledger's export.
import { ReadableStream as NodeStream } from 'node:stream/web';
import type { Context } from 'hono';
import { stream } from 'hono/streaming';
import { type Change, EVERYTHING_CHANGED } from '../../shared/api/events.ts';
import { exportRequestSchema } from '../../shared/api/history.ts';
import { oneAtATime } from '../../shared/one-at-a-time.ts';
import { exportLedger } from '../accounting/export.ts';
import { yieldToCalls } from '../accounting/long-work.ts';
import type { ControlContext } from './support/context.ts';
import { checkInput } from './support/handler.ts';

/** Without it, Excel reads a CSV file in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\uFEFF';

export function streamChanges(c: Context, { events, stopping }: ControlContext): Response {
  c.header('content-type', 'text/event-stream');
  // Not streamSSE, which keeps the connection: a stopping service would then wait for it.
  c.header('connection', 'close');
  return stream(c, async (page) => {
    let unsent: Change | undefined = EVERYTHING_CHANGED;
    const send = oneAtATime(async () => {
      const data = JSON.stringify(unsent);
      unsent = undefined;
      await page.write(`data: ${data}\n\n`);
    });
    send();
    const unsubscribe = events.subscribe((change) => {
      // A page that is not reading, as in a frozen tab, must not fill our memory. It catches up in one event.
      unsent = unsent ? EVERYTHING_CHANGED : change;
      send();
    });
    const ended = Promise.withResolvers<unknown>();
    const signal = AbortSignal.any([stopping, c.req.raw.signal]);
    signal.addEventListener('abort', ended.resolve, { once: true });
    if (!signal.aborted) await ended.promise;
    unsubscribe();
  });
}

export function streamExport(c: Context, input: unknown, { store, stopping }: ControlContext): Response {
  const request = checkInput(exportRequestSchema, input);
  const isCsv = request.format === 'csv';
  async function* pieces(): AsyncGenerator<Buffer> {
    if (isCsv) yield Buffer.from(BYTE_ORDER_MARK);
    for (const piece of exportLedger(store, request)) {
      yield Buffer.from(piece);
      await yieldToCalls(stopping);
    }
  }
  // Not hono's `stream`, which ends cleanly after a failure: a file that is cut short must not look complete.
  return c.body(NodeStream.from(pieces()) as ReadableStream, 200, {
    'content-type': `${isCsv ? 'text/csv' : 'application/json'}; charset=utf-8`,
    'transfer-encoding': 'chunked',
  });
}
