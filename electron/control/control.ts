// Puts together the ledger, the user's choices and the control API, for the service to host.
import type { RequestListener } from 'node:http';
import type { ServiceStatus } from '../../shared/api/overview.ts';
import type { Strategy } from '../../shared/strategies.ts';
import type { Engine, Forecaster } from '../core/engine/ports.ts';
import { createForecaster } from '../accounting/forecasts/forecaster.ts';
import type { Store } from '../store/store.ts';
import type { ControlContext, SteeringContext } from './support/context.ts';
import { createEraser } from '../accounting/eraser.ts';
import { createEvents, type Events } from './support/events.ts';
import { startHousekeeping } from '../accounting/housekeeping.ts';
import { createListener } from './http.ts';
import { createPolicies, type Policies } from './policies.ts';
import { createRecorder, type Recorder } from '../accounting/recorder.ts';
import { createTraitsKeeper, type TraitsKeeper } from '../accounting/traits.ts';
import { resolveDataDir } from '../install/data-folder.ts';
import { typedCommand } from '../install/installation.ts';
import type { Handler } from './support/handler.ts';
import { allRoutes } from './routes/index.ts';
import type { Connection } from './support/connection.ts';

export interface ControlOptions {
  store: Store;
  token: string;
  uiDir?: string;
  clock: () => number;
  connection: Connection;
  env: NodeJS.ProcessEnv;
  /** Stands in for the stored default until the user chooses another. */
  strategy?: Strategy;
  /** False where `clock` is a replay's. A later service then counts these calls' age from when they were replayed. */
  retention: boolean;
  /** Not used before `createControl` has returned, nor is `status`. */
  engine: Pick<Engine, 'inspect' | 'textOf' | 'forget'>;
  /** Routes that the service adds. */
  moreRoutes?: readonly Handler[];
  status: () => Omit<ServiceStatus, 'dataDir' | 'serveStrategy' | 'trouble' | 'command'>;
}

export interface Control extends Recorder, Pick<Policies, 'policyFor'> {
  listener: RequestListener;
  events: Events;
  forecaster: Forecaster;
  keepTraits: TraitsKeeper;
  /** The `strategy` option, or null once the user has chosen another default. */
  serveStrategy(): Strategy | null;
  /** Ends event streams and background work. Calls that finish later are still recorded. */
  close(): void;
}

export function createControl(options: ControlOptions): Control {
  const { store, engine, token, uiDir } = options;
  const events = createEvents();
  const stop = new AbortController();
  const serve = { strategy: options.strategy ?? null };
  const isUsualFolder = store.dataDir === resolveDataDir(undefined, { HOME: options.env.HOME });
  const command = { program: typedCommand(options.env), options: isUsualFolder ? [] : ['--data-dir', store.dataDir] };
  const forgetters: ((sessionIds?: readonly string[]) => void)[] = [(sessionIds) => engine.forget(sessionIds)];
  const context: ControlContext & SteeringContext = {
    store,
    events,
    engine,
    serve,
    env: options.env,
    connection: options.connection,
    now: options.clock,
    stopping: stop.signal,
    status: () => ({
      ...options.status(),
      dataDir: store.dataDir,
      command,
      serveStrategy: serve.strategy,
      trouble: store.problem()?.message ?? null,
    }),
    onErase: (listener) => void forgetters.push(listener),
    retentionChanged: () => tidy(),
  };

  const recorder = createRecorder(context, options.retention ? options.clock : Date.now);
  const forecaster = createForecaster(context);
  const policies = createPolicies(context);
  context.onErase((sessionIds) => policies.forget(sessionIds));
  const eraser = createEraser(context, (sessionIds) => forgetters.forEach((forget) => forget(sessionIds)));
  const tidy = startHousekeeping(
    context,
    async () => (options.retention ? eraser.applyRetention(policies.isInUse) : undefined),
    recorder.report,
  );
  store.events.on('problem', () => events.publish('status'));
  store.events.on('recovered', () => events.publishAll());
  store.events.on('replaced', () => events.publishAll());

  return {
    ...recorder,
    events,
    forecaster,
    keepTraits: createTraitsKeeper(context),
    serveStrategy: () => serve.strategy,
    policyFor: policies.policyFor,
    listener: createListener({
      token,
      uiDir,
      context,
      handlers: [...allRoutes(context, eraser, forecaster), ...(options.moreRoutes ?? [])],
    }),
    close: () => stop.abort(),
  };
}
