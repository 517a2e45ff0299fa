// How a command changes the user's choices, whether or not a service runs.
import { capsRoutes } from '../../control/routes/caps.ts';
import { type Caller, createClient } from '../../../shared/api/client.ts';
import { overviewApi } from '../../../shared/api/overview.ts';
import { ApiError, type OutputOf } from '../../../shared/api/route.ts';
import type { Strategy } from '../../../shared/strategies.ts';
import { controlAddress, findService } from '../../instance/discovery.ts';
import { EXIT_CODES, UserError } from '../../base/user-error.ts';
import { type Store, withStore } from '../../store/store.ts';
import type { SteeringContext } from '../../control/support/context.ts';
import { connectionApi } from '../../../shared/api/connection.ts';
import { createEvents } from '../../control/support/events.ts';
import { sessionRoutes } from '../../control/routes/sessions.ts';
import { settingsRoutes } from '../../control/routes/settings.ts';

/** Through the service where one runs, so that its windows show the change. Otherwise the same routes run here. */
export async function withSteering<T>(dataDir: string, work: (api: Caller) => Promise<T>): Promise<T> {
  try {
    const api = await serviceApi(dataDir);
    return await (api ? work(api) : withStore(dataDir, (store) => work(localApi(store))));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    throw new UserError(error.message, { cause: error, exitCode: error.status === 400 ? EXIT_CODES.usage : undefined });
  }
}

/** The default that a running service was given by `serve --strategy`, which is stored nowhere. */
export async function askServeStrategy(dataDir: string): Promise<Strategy | null> {
  const api = await serviceApi(dataDir);
  const status = await api?.call(overviewApi.status).catch(() => undefined);
  return status?.serveStrategy ?? null;
}

/** So that open windows show what a command did to Claude Code's settings. */
export async function announceConnection(dataDir: string): Promise<void> {
  await (await serviceApi(dataDir))?.call(connectionApi.changed).catch(() => {});
}

async function serviceApi(dataDir: string): Promise<Caller | undefined> {
  const service = await findService(dataDir);
  return service && createClient(controlAddress(service));
}

function localApi(store: Store): Caller {
  const context: SteeringContext = {
    store,
    events: createEvents(),
    now: Date.now,
    stopping: new AbortController().signal,
    serve: { strategy: null },
    // The next service applies it as it starts.
    retentionChanged: async () => {},
  };
  const handlers = [...sessionRoutes(context), ...settingsRoutes(context), ...capsRoutes(context)];
  return {
    async call(route, ...[input]) {
      const handler = handlers.find(({ name }) => name === route.name);
      if (!handler) throw new Error(`${route.name} needs a running service`);
      return (await handler.run(input)) as OutputOf<typeof route>;
    },
  };
}
