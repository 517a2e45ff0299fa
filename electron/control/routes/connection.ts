import { connectionApi } from '../../../shared/api/connection.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { connect } from '../../clients/claude/connect.ts';
import { restoreSettings } from '../../clients/claude/disconnect.ts';
import { diagnose } from '../../clients/claude/doctor/diagnose.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import type { Surroundings } from '../../clients/claude/routing.ts';
import { connectionStatus } from '../../clients/claude/status.ts';
import { uninstall } from '../../clients/claude/uninstall.ts';
import type { ControlContext } from '../context.ts';
import { type Handler, handle } from '../handler.ts';

export function connectionRoutes({ env, events, status, store }: ControlContext): Handler[] {
  // The service belongs to no project.
  const surroundings = (): Surroundings => ({ env, cwd: env.HOME ?? '/', dataDir: status().dataDir });
  let last: Promise<unknown> = Promise.resolve();

  /** One at a time: a second click must not edit the settings while sessions are being handed back. */
  function change<T>(work: (where: Surroundings) => Promise<T>): Promise<T> {
    if (status().demo) throw new ApiError(409, "The demo does not change Claude Code's settings.");
    const done = last.then(() => work(surroundings())).finally(() => events.publish('connection'));
    last = done.catch(() => undefined);
    return done;
  }

  return [
    handle(connectionApi.status, () => connectionStatus(surroundings())),
    handle(connectionApi.connect, (options) =>
      change(async (where) => {
        await connect(where, options);
        return connectionStatus(where);
      }),
    ),
    // The service stays, for the page that asked.
    handle(connectionApi.disconnect, () => change(({ dataDir }) => restoreSettings(claudeConfigDir(env), dataDir))),
    // Its own connection would wait for a rewrite's lock on this thread.
    handle(connectionApi.doctor, () => store.rewritten().then(() => diagnose(surroundings()))),
    handle(connectionApi.uninstall, () => change(uninstall)),
  ];
}
