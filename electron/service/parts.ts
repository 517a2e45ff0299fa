// The parts that work on a data folder: the store, the ledger with the control API, and the engine.
import { existsSync } from 'node:fs';
import type { Incident } from '../../shared/calls.ts';
import { type Control, type ControlOptions, createControl } from '../control/control.ts';
import { guardedFolders } from '../base/guarded-folders.ts';
import { createEngines, type Engines, viewOf } from './engines.ts';
import { diskOf } from './disk-check.ts';
import { createModHost } from './mod/host.ts';
import { modRoute } from './mod/uploads.ts';
import type { Heard } from '../clients/interfaces/mod.ts';
import { ALL_CLIENTS, MOD } from '../clients/registry.ts';
import type { EngineOptions } from '../core/engine/ports.ts';
import { createConversationMemory } from '../store/memory.ts';
import type { StorageProblem } from '../store/problems.ts';
import { openStore, type Store } from '../store/store.ts';
import type { Policy } from '../core/strategy/policy.ts';
import type { Handover } from '../instance/own-routes-client.ts';
import { dataPaths } from '../install/data-folder.ts';
import type { ServiceOptions } from './types.ts';
import { UpstreamChoice } from './upstream-choice.ts';
import { createConnection } from './connection/for-control.ts';

export interface Parts {
  store: Store;
  control: Control;
  engines: Engines;
  upstream: UpstreamChoice;
  report(this: void, incident: Omit<Incident, 'at'>): void;
}

export function createParts(
  options: ServiceOptions,
  handover: Handover,
  {
    token,
    clock,
    status,
    onModEvent,
  }: Pick<ControlOptions, 'token' | 'clock' | 'status'> & { onModEvent(this: void, who: Heard['who']): void },
): Parts {
  const { dataDir, uiDir, env = process.env } = options;
  const hadDatabase = existsSync(dataPaths(dataDir).database);
  const atStart: StorageProblem[] = [];
  const store = openStore(dataDir, { carryOn: true, onProblem: (problem) => atStart.push(problem) });
  store.events.removeAllListeners('problem');
  // A disconnect has removed the route to the gateway that the clients still open depend on.
  const fixedUpstream = options.upstream ?? (options.passThrough ? handover.lastUpstream : undefined);
  const upstream = new UpstreamChoice(store, fixedUpstream, handover.upstream);

  const control = createControl({
    store,
    token,
    uiDir,
    clock,
    status,
    env,
    connection: createConnection(dataDir, env),
    strategy: options.strategy ?? handover.strategy,
    // Replayed dates lie months apart, and all in the past.
    retention: !options.replayClock,
    engine: viewOf(() => [mod.caller, ...Object.values(engines)]),
    moreRoutes: [modRoute((event) => mod.hear(event))],
  });

  function record(incident: Incident): void {
    control.report(incident);
    options.onIncident?.(incident);
  }

  function report(incident: Omit<Incident, 'at'>): void {
    record({ ...incident, at: clock() });
  }

  function policyFor(sessionId: string, project: string | null): Policy {
    const policy = control.policyFor(sessionId, project);
    if (options.passThrough) return { ...policy, strategy: 'off' };
    return options.policyOverrides ? { ...policy, ...options.policyOverrides(sessionId) } : policy;
  }

  const engineOptions: EngineOptions = {
    // A replay's files are not those on this disk.
    diskOf: options.replayClock
      ? undefined
      : (project, policy) => diskOf(project, policy.checkGuardedFolders ? [] : guardedFolders(env)),
    isLive: true,
    recordTrial: control.recordTrial,
    planOf: control.planOf,
    memory: createConversationMemory(store, transcriptFinder(env, dataDir)),
    policyFor,
    forecaster: options.forecast === false ? undefined : control.forecaster,
    report: record,
    record(call, metered) {
      control.record(call, metered);
      options.onCall?.(call);
    },
  };
  const engines: Engines = createEngines(engineOptions, control, options);
  const mod = createModHost(MOD, { store, now: clock, engine: engineOptions, onEvent: onModEvent });

  function onProblem({ kind, message }: StorageProblem): void {
    if (kind === 'damaged' || kind === 'deleted') upstream.restore();
    const isReset = kind === 'damaged' || kind === 'deleted';
    const lost = isReset ? ' Your settings, choices and prices are back at their defaults, but for the upstream.' : '';
    report({ kind: 'storage', sessionId: null, message: `${message}${lost} Calls still go through.` });
  }

  if (!hadDatabase) upstream.restore();
  atStart.forEach(onProblem);
  // The engine is not told of a lost database: what it holds in memory carries the live sessions through.
  store.events.on('problem', onProblem);
  return { store, control, engines, upstream, report };
}

/** A session's id is unique among all clients, so the first that knows it is the one. */
function transcriptFinder(env: NodeJS.ProcessEnv, dataDir: string): (sessionId: string) => string | undefined {
  const finders = ALL_CLIENTS.flatMap((client) => client.createTranscriptFinder?.(env, dataDir) ?? []);
  return (sessionId) => finders.map((find) => find(sessionId)).find(Boolean);
}
