// Connecting, by either way in, and changing from one to the other.
import { loopbackUrl } from '../../base/loopback.ts';
import { UserError } from '../../base/user-error.ts';
import { watchRunningClients } from '../../clients/claude/hook/running-clients.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { installMod } from '../../clients/claude/mod/install.ts';
import { CLIENT } from '../../clients/claude/settings/configuration.ts';
import { editSettings } from '../../clients/claude/settings/edit.ts';
import { CONNECTION, type ProxyConnection } from '../../clients/claude/settings/notes.ts';
import { checkOpenSessions } from '../../clients/claude/settings/open-sessions.ts';
import { checkSharing, type ConnectOptions, propose } from '../../clients/claude/settings/proposal.ts';
import { followConnection, joinRoute } from '../../clients/claude/settings/route.ts';
import { type ClientContext, isAnthropic } from '../../clients/claude/settings/routing.ts';
import type { Write } from '../../edits/editor.ts';
import { noteFolder } from '../../edits/folders.ts';
import { withLayer } from '../../edits/layers.ts';
import { whileLocked } from '../../edits/lock.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { createDataDir, dataPaths } from '../../install/data-folder.ts';
import { ensureService } from '../../instance/detached.ts';
import { findService, type ServiceInfo } from '../../instance/discovery.ts';
import { handBack, leaveRoute, releaseService } from './disconnect.ts';
import { askUpstream } from '../../instance/service-upstream.ts';
import { choosePort } from './status.ts';

/** Sends every session through Plateau. Run again, it repairs the connection. */
export async function connect(context: ClientContext, options: ConnectOptions = {}): Promise<void> {
  const { env, dataDir } = context;
  const configDir = claudeConfigDir(env);
  createDataDir(dataDir);
  await editSettings(configDir, async (write) => {
    // The route and the mod are shared with the user's other configuration folders, and so have a lock of their own.
    const dataDirBefore = await whileLocked(dataPaths(dataDir).connectLock, async () => {
      const wasRunning = await findService(dataDir);
      try {
        return await writeConnection(context, options, write);
      } catch (error) {
        if (!wasRunning) await releaseService(dataDir);
        throw error;
      } finally {
        followConnection(dataDir, configDir);
      }
    });
    if (dataDirBefore !== dataDir) await leaveRoute(dataDirBefore, configDir);
  });
}

/** Gives the data folder that the settings were connected to before. */
async function writeConnection(context: ClientContext, options: ConnectOptions, write: Write): Promise<string> {
  const { dataDir } = context;
  const port = await choosePort(context, options.port);
  const { configDir, connection: wanted } = propose(context, port, options);

  // What the entries name comes first, since running clients take them up within seconds.
  if (wanted.mod) installMod(dataDir);
  const started = wanted.proxy && (await prepareService(context, configDir, wanted.proxy));
  if (!started) await handBack({ configDir, dataDir }, write);

  // That took a while, so the settings are read afresh, and written in the same turn.
  const { current, previous, original, connection, entries } = propose(context, port, options);
  const proxy = connection.proxy && { ...connection.proxy, gateway: started?.gateway ?? null };
  if (proxy && !previous?.proxy) {
    checkOpenSessions(original, [proxy.gateway ?? DEFAULT_UPSTREAM, proxy.overridden, loopbackUrl(port)]);
  }
  noteFolder(dataDir, CLIENT, configDir);
  write(current, withLayer(original, { id: CONNECTION, note: { ...connection, proxy } }, entries));
  if (started) await watchRunningClients(configDir, started.service.pid);
  return previous?.dataDir ?? dataDir;
}

async function prepareService(
  { env, dataDir }: ClientContext,
  configDir: string,
  proxy: ProxyConnection,
): Promise<{ service: ServiceInfo; gateway: string | null }> {
  const { port, gateway: named } = proxy;
  checkSharing(dataDir, configDir, proxy);
  joinRoute(dataDir, configDir, proxy);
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
