import { isDeepStrictEqual } from 'node:util';
import { ensureService, startDetached } from '../instance/detached.ts';
import { findService, type ServiceInfo } from '../instance/discovery.ts';
import { codeOf, messageOf, UserError } from '../../base/user-error.ts';
import { loopbackUrl } from '../../base/loopback.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { checkOpenSessions } from '../../clients/claude/settings/open-sessions.ts';
import { watchRunningClients } from '../../clients/claude/hook/running-clients.ts';
import { CREDENTIAL_VARIABLES, installMod } from '../../clients/claude/mod/install.ts';
import { createSavedFolder } from '../../install/data-folder.ts';
import { releaseService, restoreSettings } from './disconnect.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { checkSharing, type ConnectOptions, type Proposal, propose } from '../../clients/claude/settings/proposal.ts';
import { choosePort } from './status.ts';
import { applyUpdate, readRecord } from '../../clients/claude/settings/record.ts';
import { joinRoute, leaveRoute, readRoute, writeRoute } from '../../clients/claude/settings/route.ts';
import { isAnthropic, type ClientContext } from '../../clients/claude/settings/routing.ts';
import { askUpstream } from './service-upstream.ts';

/** Routes every session through Plateau. Run again, it repairs the connection. */
export async function connect(context: ClientContext, options: ConnectOptions = {}): Promise<void> {
  const { dataDir } = context;
  const port = await choosePort(context, options.port);
  const first = propose(context, port, options);
  const { configDir } = first;
  if (first.via === 'mod') return connectMod(context, first);
  checkSharing(dataDir, first);
  const [route, wasRunning] = [readRoute(dataDir), await findService(dataDir)];
  try {
    // The service comes first: running clients take up a new URL within seconds.
    const { service, gateway } = await prepareService(context, first);
    // Read afresh, and written in the same turn: starting the service took a while.
    const { current, original, previous, text, edit, changes, wasDirect, overridden } = propose(context, port, options);
    if (!previous || previous.via === 'mod')
      checkOpenSessions(original, [gateway ?? DEFAULT_UPSTREAM, overridden, loopbackUrl(port)]);
    const connectedAt = (changes.length === 0 && previous?.connectedAt) || Date.now();
    const record = { version: 1, dataDir, port, gateway, wasDirect, overridden, connectedAt, edit } as const;
    applyUpdate(configDir, { current, original, text, record });
    if (previous && previous.dataDir !== dataDir) leaveRoute(previous.dataDir, configDir);
    await watchRunningClients(configDir, service.pid);
  } catch (error) {
    if (!route) leaveRoute(dataDir, configDir);
    else if (!isDeepStrictEqual(route, readRoute(dataDir))) writeRoute(dataDir, route);
    if (!wasRunning) await releaseService(dataDir);
    throw explained(error);
  }
}

/** The mod starts the service when it needs it. */
async function connectMod(context: ClientContext, { configDir, port, previous: before }: Proposal): Promise<void> {
  const { dataDir } = context;
  try {
    createSavedFolder(dataDir);
    installMod(dataDir);
    if (before && before.via !== 'mod') await restoreSettings(configDir, before.dataDir);
    const { current, original, previous, text, edit, changes, wasDirect } = propose(context, port, { via: 'mod' });
    const connectedAt = (changes.length === 0 && previous?.connectedAt) || Date.now();
    const record = { version: 1, via: 'mod', dataDir, port, gateway: null, wasDirect, connectedAt, edit } as const;
    applyUpdate(configDir, { current, original, text, record });
  } catch (error) {
    throw explained(error);
  }
}

function explained(error: unknown): unknown {
  if (!codeOf(error)) return error;
  return new UserError(`Cannot write what connecting needs (${messageOf(error)}). Correct that, then try again.`);
}

/** For the mod, and for `run`. The service takes none of the client's keys along. */
export function startForMod({ env, dataDir }: ClientContext, port?: number): Promise<ServiceInfo> {
  const keyless = Object.fromEntries(Object.entries(env).filter(([name]) => !CREDENTIAL_VARIABLES.includes(name)));
  return ensureService({ dataDir, port, anyPortIfBusy: port === undefined, env: keyless });
}

/** For the hook. It changes no settings, and needs nothing from the data folder, which may have been deleted. */
export async function revive({ env, dataDir }: ClientContext): Promise<ServiceInfo> {
  const configDir = claudeConfigDir(env);
  const record = readRecord(configDir);
  if (!record) throw new UserError('Its record of the connection is lost. Run `plateau connect` again.');
  joinRoute(dataDir, configDir, record);
  const running = await findService(dataDir);
  if (running?.port === record.port) return running;
  if (running) {
    throw new UserError(`It runs on port ${running.port}, not ${record.port}. Run \`plateau connect\` again.`);
  }
  return startDetached({ dataDir, port: record.port, env });
}

async function prepareService(
  { env, dataDir }: ClientContext,
  { configDir, port, gateway: named }: Proposal,
): Promise<{ service: ServiceInfo; gateway: string | null }> {
  joinRoute(dataDir, configDir, { port, gateway: named ?? null });
  const service = await ensureService({ dataDir, port, env });
  const upstream = await askUpstream(service);
  if (!upstream) throw new UserError('The running Plateau does not answer. Restart it, then try again.');
  if (named && new URL(named).href.replace(/\/+$/, '') !== new URL(upstream.url).href.replace(/\/+$/, '')) {
    const source = upstream.isStored ? 'Clear the upstream in Settings' : 'Restart it without --upstream';
    throw new UserError(`Claude Code uses ${named}, but Plateau forwards to ${upstream.url}. ${source}, then connect.`);
  }
  // What `serve --upstream` was given must also hold for the service that the hook starts after it.
  const gateway = named ?? (upstream.isStored || isAnthropic(upstream.url) ? null : upstream.url);
  joinRoute(dataDir, configDir, { port, gateway });
  return { service, gateway };
}
