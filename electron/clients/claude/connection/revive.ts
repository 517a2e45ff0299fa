// Starting the service for a session that finds it down. This changes no settings.
import type { Connector } from '../../interfaces/connector.ts';
import { noticeJson } from '../hook/script.ts';
import { messageOf, UserError } from '../../../base/user-error.ts';
import { claudeConfigDir } from '../locations.ts';
import { CREDENTIAL_VARIABLES, refreshMod } from '../mod/install.ts';
import { readConnection } from '../settings/configuration.ts';
import { routes } from '../settings/route.ts';
import type { ClientContext } from '../settings/routing.ts';
import { whileLocked } from '../../../edits/lock.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { ensureService, startDetached } from '../../../instance/detached.ts';
import { findService, readServiceFile, type ServiceInfo } from '../../../instance/discovery.ts';
import { hasLeftMod } from '../mod/mod-sessions.ts';

export const revive: Connector['revive'] = async (context, via) => {
  if (via === 'mod') return reviveForMod(context).then(() => ({ isUp: true }));
  try {
    return { isUp: true, output: String((await reviveProxy(context)).pid) };
  } catch (error) {
    const ways = '`plateau doctor` says more, and `plateau disconnect` goes without Plateau.';
    return { isUp: false, output: noticeJson(`Claude Code cannot reach Plateau. ${messageOf(error)} ${ways}`) };
  }
};

/** For the hook. It needs nothing from the data folder, which may have been deleted. */
function reviveProxy({ env, dataDir }: ClientContext): Promise<ServiceInfo> {
  const configDir = claudeConfigDir(env);
  // Under the lock, so that it cannot bring back a route that a disconnect is removing.
  return whileLocked(dataPaths(dataDir).connectLock, async () => {
    const proxy = readConnection(configDir)?.proxy;
    if (!proxy) throw new UserError('Its record of the connection is lost. Run `plateau connect` again.');
    routes.join(dataDir, configDir, proxy);
    const running = await findService(dataDir);
    if (running?.port === proxy.port) return running;
    if (running) {
      throw new UserError(`It runs on port ${running.port}, not ${proxy.port}. Run \`plateau connect\` again.`);
    }
    return startDetached({ dataDir, port: proxy.port, env });
  });
}

/** A session keeps the mod that it has loaded, so one that was open at a disconnect goes on asking for this. */
async function reviveForMod(context: ClientContext): Promise<void> {
  const { env, dataDir } = context;
  // The session that asks may run the mod of an older release, which reloads once its files are new.
  refreshMod(dataDir);
  if (env.PLATEAU_RUN || !hasLeftMod(dataDir, claudeConfigDir(env))) await startForMod(context);
}

/** The service takes none of the client's keys along. */
export async function startForMod({ env, dataDir }: ClientContext, port?: number): Promise<ServiceInfo> {
  const keyless = Object.fromEntries(Object.entries(env).filter(([name]) => !CREDENTIAL_VARIABLES.includes(name)));
  const options = { dataDir, port, anyPortIfBusy: port === undefined, env: keyless };
  const running = await ensureService(options);
  // A service of an older release has no socket.
  const isOutOfReach = !readServiceFile(dataDir)?.socket;
  return isOutOfReach && running.detached ? startDetached({ ...options, takeOver: true }) : running;
}
