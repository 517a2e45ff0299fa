import { connectionApi } from '../../../shared/api/connection.ts';
import { ApiError } from '../../../shared/api/route.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function connectionRoutes({ connection, events, status, store }: ControlContext): Handler[] {
  let last: Promise<unknown> = Promise.resolve();

  /** One at a time: a second click must not edit the settings while sessions are being handed back. */
  function change<T>(work: () => Promise<T>): Promise<T> {
    if (status().demo) throw new ApiError(409, 'The demo does not change your settings.');
    const done = last.then(work).finally(() => events.publish('connection'));
    last = done.catch(() => undefined);
    return done;
  }

  return [
    handle(connectionApi.clients, () => connection.clients()),
    handle(connectionApi.status, (options) => connection.status(options)),
    handle(connectionApi.changed, () => events.publish('connection')),
    handle(connectionApi.connect, (options) => change(() => connection.connect(options))),
    handle(connectionApi.disconnect, (which) => change(() => connection.disconnect(which?.client))),
    // Its own connection would wait for a rewrite's lock on this thread.
    handle(connectionApi.doctor, (which) => store.rewritten().then(() => connection.diagnose(which?.client))),
    handle(connectionApi.uninstall, () => change(() => connection.uninstall())),
  ];
}
