// Connecting, by either way in, and changing from one to the other.
import type { ConnectOptions } from '../../interfaces/connector.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { UserError } from '../../../base/user-error.ts';
import { watchRunningClients } from '../hook/running-clients.ts';
import { claudeConfigDir } from '../locations.ts';
import { installMod } from '../mod/install.ts';
import { CLIENT } from '../settings/configuration.ts';
import { editSettings } from '../settings/edit.ts';
import { CONNECTION, type ProxyConnection } from '../settings/notes.ts';
import { checkOpenSessions } from '../settings/open-sessions.ts';
import { propose } from '../settings/proposal.ts';
import { routes } from '../settings/route.ts';
import { type ClientContext, isAnthropic } from '../settings/routing.ts';
import type { Write } from '../../../edits/editor.ts';
import { noteFolder } from '../../../edits/folders.ts';
import { withLayer } from '../../../edits/layers.ts';
import { whileLocked } from '../../../edits/lock.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { createDataDir, dataPaths } from '../../../install/data-folder.ts';
import { ensureService } from '../../../instance/detached.ts';
import { type ServiceInfo } from '../../../instance/discovery.ts';
import { handBack } from './disconnect.ts';
import { askUpstream } from '../../../instance/service-upstream.ts';
import { choosePort } from './status.ts';

/** Sends every session through Plateau. Run again, it repairs the connection. */
export async function connect(context: ClientContext, options: ConnectOptions = {}): Promise<void> {
  const { env, dataDir } = context;
  const configDir = claudeConfigDir(env);
  createDataDir(dataDir);
  await editSettings(configDir, async (write) => {
    // The route and the mod are shared with the user's other configuration folders, and so have a lock of their own.
    const dataDirBefore = await whileLocked(dataPaths(dataDir).connectLock, async () => {
      try {
        return await writeConnection(context, options, write);
      } finally {
        routes.follow(dataDir, configDir);
      }
    });
    if (dataDirBefore !== dataDir) await routes.leave(dataDirBefore, configDir);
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
  routes.checkSharing(dataDir, configDir, proxy);
  routes.join(dataDir, configDir, proxy);
  const service = await ensureService({ dataDir, port, env });
  const upstream = await askUpstream(service);
  if (!upstream) throw new UserError('The running Plateau does not answer. Restart it, then try again.');
  if (named && new URL(named).href.replace(/\/+$/, '') !== new URL(upstream.url).href.replace(/\/+$/, '')) {
    const source = upstream.isStored ? 'Clear the upstream in Settings' : 'Restart it without --upstream';
    throw new UserError(`Claude Code uses ${named}, but Plateau forwards to ${upstream.url}. ${source}, then connect.`);
  }
  // What `serve --upstream` was given must also hold for the service that the hook starts after it.
  const gateway = named ?? (upstream.isStored || isAnthropic(upstream.url) ? null : upstream.url);
  routes.join(dataDir, configDir, { port, gateway });
  return { service, gateway };
}
