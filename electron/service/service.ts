// Puts the parts together. The app hosts it in its main process, and `plateau serve` headless.
import { ModSocket, removeSocket } from './mod/socket.ts';
import type { RequestListener } from 'node:http';
import { CLIENTS } from '../clients/registry.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { readRoute } from '../instance/route.ts';
import { LIMITS } from '../proxy/limits.ts';
import { createProxy } from '../proxy/proxy.ts';
import { Upstreams } from '../proxy/upstream.ts';
import { Activity } from './activity.ts';
import { type Claim, claimFolder, claimPort } from './claim.ts';
import { CodexPort } from './codex-port.ts';
import { ownClock, replayClock } from '../base/clock.ts';
import { newSecret, readServiceFile } from '../instance/discovery.ts';
import { loopbackUrl } from '../base/loopback.ts';
import { createProxyRouter, type ProxyRouterOptions } from './proxy-router.ts';
import { isUnneeded } from './idle.ts';
import { Listener } from './listener.ts';
import { networkVariables } from '../proxy/network-variables.ts';
import type { Handover } from '../instance/own-routes-client.ts';
import { createDataDir } from '../install/data-folder.ts';
import { Registration } from './registration.ts';
import type { Service, ServiceOptions } from './types.ts';
import { DEFAULT_PORT } from '../install/addresses.ts';
import { checkUpstream } from '../instance/service-upstream.ts';
import { parseWholeNumber } from '../base/text.ts';
import { messageOf } from '../base/user-error.ts';
import { VERSION } from '../install/version.ts';
import { createParts } from './parts.ts';
import { isRouted, refreshConnections } from './connection/connections.ts';

const IDLE_CHECK_MS = 5 * 60_000;
const RETRY_STORAGE_MS = 2000;

interface Listeners {
  proxy: Listener;
  /** It listens only where Codex has a port. */
  codex: Listener;
  control: Listener;
}

export async function startService(options: ServiceOptions): Promise<Service> {
  const { dataDir, limits = LIMITS } = options;
  for (const url of [options.upstream, options.codexUpstream]) if (url !== undefined) checkUpstream(url);
  createDataDir(dataDir);
  const claim = await claimFolder(options);
  const listeners = {
    proxy: new Listener(limits.connections),
    codex: new Listener(limits.connections),
    control: new Listener(limits.connections),
  };
  const modSocket = new ModSocket();
  try {
    const last = readServiceFile(dataDir);
    const port = options.port ?? claim.predecessor?.port ?? readRoute(dataDir, DEFAULT_CLIENT)?.port ?? DEFAULT_PORT;
    await claimPort(listeners.proxy, port, options.anyPortIfBusy);
    const codex = new CodexPort(listeners.codex, options, claim.predecessor?.handover.codex);
    await codex.openAtStart();
    await listeners.control.listen(last?.controlPort ?? 0).catch(() => listeners.control.listen(0));
    const token = last?.token ?? newSecret();
    removeSocket(last?.socket);
    // The proxy must work without it. The mod then says that it cannot reach the service.
    await modSocket.open(token).catch(() => {});
    return assemble(options, claim, listeners, { modSocket, codex }, token);
  } catch (error) {
    claim.lock?.release();
    modSocket.close();
    for (const listener of Object.values(listeners)) {
      void listener.drain();
      listener.cutConnections();
    }
    throw error;
  }
}

function assemble(
  options: ServiceOptions,
  claim: Claim,
  listeners: Listeners,
  { modSocket, codex }: { modSocket: ModSocket; codex: CodexPort },
  token: string,
): Service {
  const { dataDir, host = 'headless', passThrough = false, detached = false, demo = false } = options;
  const { port } = listeners.proxy;
  const handover = claim.predecessor?.handover ?? {};
  const identity = { pid: process.pid, version: VERSION, host, passThrough, detached };
  const proxyUrl = loopbackUrl(port);
  const clock = (options.replayClock ? replayClock : ownClock)(options.clock ?? Date.now);
  const lastRequestAt = passThrough && !claim.predecessor ? Date.now() : handover.lastRequestAt;
  const activity = new Activity(onActivity, lastRequestAt, handover.callers);
  const { store, control, engines, upstream, report } = createParts(options, handover, {
    token,
    clock: clock.now,
    status: () => ({
      version: VERSION,
      proxyUrl,
      upstream: upstream.current(),
      isUpstreamFixed: upstream.isFixed,
      demo,
      activeCalls: activity.inFlight,
    }),
    onModEvent: ({ runId, sessionId }) => activity.noteSession(runId, sessionId),
  });
  const file = { version: 1, pid: process.pid, port, controlPort: listeners.control.port, token } as const;
  const registration = new Registration(dataDir, claim.lock, { ...file, socket: modSocket.path });
  const upstreamsOf = (client: ClientId): Upstreams =>
    new Upstreams({
      variables: () => networkVariables(options.env ?? process.env, client),
      resolveProxy: options.resolveProxy,
    });
  const upstreams = { claude: upstreamsOf('claude'), codex: upstreamsOf('codex') };
  const dropConnections = (): void => Object.values(upstreams).forEach((each) => each.drop());
  const ending = Promise.withResolvers<Awaited<Service['closed']>>();
  const idleCheck = detached || passThrough ? setInterval(stopIfUnneeded, IDLE_CHECK_MS).unref() : undefined;
  let storageRetry: NodeJS.Timeout | undefined;
  let isStopping = false;

  function onActivity(inFlight: number, step: 1 | -1): void {
    control.events.publish('status');
    if (inFlight === (step === 1 ? 1 : 0)) options.onBusy?.(inFlight > 0);
    if (step === 1 && !store.problem()) lookAfterFolder();
  }

  /** Before each request, or on a timer while the storage fails. It costs two looks at a file. */
  function lookAfterFolder(): void {
    clearTimeout(storageRetry);
    if (isStopping) return;
    // What an uninstall has deleted must stay deleted.
    if (!passThrough) registration.renew();
    store.check();
    if (store.problem()) storageRetry = setTimeout(lookAfterFolder, RETRY_STORAGE_MS).unref();
  }

  function stopIfUnneeded(): object {
    const { inFlight, lastOutsiderAt } = activity;
    const isHeld = activity.isHeld || listeners.control.connections > 0;
    const outsiderSilenceMs = lastOutsiderAt === undefined ? undefined : Date.now() - lastOutsiderAt;
    const demand = { inFlight, isHeld, isRouted: isRouted(dataDir), outsiderSilenceMs };
    if (idleCheck && isUnneeded(demand, passThrough)) stop('closed');
    return {};
  }

  function stop(reason: Awaited<Service['closed']>): Handover {
    if (!isStopping) {
      isStopping = true;
      clearInterval(idleCheck);
      control.close();
      activity.release();
      modSocket.close();
      const drained = Promise.all(Object.values(listeners).map((listener: Listener) => listener.drain()));
      registration.leave();
      void drained.then(async () => {
        dropConnections();
        // Calls that ended during it have yet to be recorded.
        await store.rewritten();
        store.close();
        ending.resolve(reason);
      });
    }
    const strategy = control.serveStrategy() ?? undefined;
    return {
      upstream: passThrough ? undefined : upstream.override(),
      lastUpstream: upstream.current(),
      strategy,
      lastRequestAt: activity.lastOutsiderAt,
      callers: [...activity.callers],
      codex: codex.handover(),
    };
  }

  listeners.control.serve((request, response) => {
    // The setting may just have changed, and its copy must follow.
    if (request.method === 'POST') response.once('finish', () => upstream.follow());
    control.listener(request, response);
  });
  modSocket.serve(control.listener);
  const routerFor = (
    client: ClientId,
    chosenUpstream: ProxyRouterOptions['upstream'],
    apiKey?: string,
  ): RequestListener =>
    createProxyRouter({
      client,
      ports: () => [port, listeners.codex.port],
      token,
      activity,
      upstream: chosenUpstream,
      health() {
        // A mod that cannot reach the socket runs a command that asks this.
        modSocket.mend();
        const ports = { claude: port, ...(codex.port && { codex: codex.port }) };
        const orphaned = passThrough && !registration.isFindable;
        return { ...identity, ports, callers: [...activity.callers], orphaned };
      },
      onFault: (error) => report({ kind: 'internal-error', sessionId: null, message: messageOf(error) }),
      forward: createProxy({
        provider: CLIENTS[client].provider,
        engine: engines[client],
        upstreams: upstreams[client],
        report,
        timeOf: clock.timeOf,
        apiKey,
        limits: options.limits,
      }),
      ownRoutes: {
        release: () => stop('taken-over'),
        stop: () => stop('closed'),
        listen: (query) => codex.open(isStopping ? undefined : parseWholeNumber(query.get('port') ?? '', 0, 65_535)),
        hold: (query, line) => (isStopping ? {} : activity.hold(query.get('run') ?? '', line)),
        'let-go': (query) => {
          activity.release(query.get('run') ?? '');
          return stopIfUnneeded();
        },
      },
    });
  listeners.proxy.serve(
    routerFor('claude', (_headers, run) => run?.gateway ?? upstream.current(), options.upstreamApiKey),
  );
  listeners.codex.serve(routerFor('codex', (headers, run) => codex.upstreamOf(headers, run)));
  registration.renew();
  lookAfterFolder();
  store.events.on('problem', () => setImmediate(lookAfterFolder));
  // Not awaited: the command that started this service may hold the settings' lock until the service answers.
  void refreshConnections(options.env ?? process.env, dataDir, (error) => {
    const message = `The connection could not be brought up to date. ${messageOf(error)}`;
    report({ kind: 'storage', sessionId: null, message });
  });

  return {
    ...identity,
    port,
    get codexPort() {
      return codex.port;
    },
    proxyUrl,
    controlUrl: loopbackUrl(listeners.control.port),
    token,
    dataDir,
    closed: ending.promise,
    upstream: () => upstream.current(),
    lastRequestAt: () => activity.lastRequestAt,
    subscribe: (listener) => control.events.subscribe(listener),
    resetConnections: dropConnections,
    async close(graceMs) {
      stop('closed');
      const cutAll = (): void => Object.values(listeners).forEach((listener) => listener.cutConnections());
      const grace = graceMs === undefined ? undefined : setTimeout(cutAll, graceMs);
      await ending.promise;
      clearTimeout(grace);
    },
  };
}
