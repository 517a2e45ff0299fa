// Starting the service for a session that finds it down. This changes no settings.
import { messageOf, UserError } from '../../../base/user-error.ts';
import { whileLocked } from '../../../edits/lock.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { ensureListening } from '../../../instance/codex-port.ts';
import type { ClientContext, Connector } from '../../interfaces/connector.ts';
import { stopJson } from '../settings/hook-script.ts';
import { readConnection, routes } from '../settings/configuration.ts';
import { readConnected } from '../settings/connected.ts';
import { codexHome } from '../settings/locations.ts';
import { missingExemptions, PROXY_IN_THE_WAY } from '../settings/variables.ts';
import { levelsWithoutPlateau } from './proposal.ts';
import { refusalOfWorkspace } from './refusals.ts';

const CONNECT = 'Run `plateau connect --client codex`, then start Codex again.';

export const revive: Connector['revive'] = async (context) => {
  try {
    return { isUp: true, output: String(await startService(context)) };
  } catch (error) {
    const wayOut = '`plateau disconnect --client codex` goes without Plateau.';
    return { isUp: false, output: stopJson(`Codex cannot go through Plateau. ${messageOf(error)} ${wayOut}`) };
  }
};

/** Gives its process id. It needs nothing from the data folder, which may have been deleted. */
async function startService({ env, dataDir }: ClientContext): Promise<number> {
  const home = codexHome(env);
  if (missingExemptions(env).length > 0) throw new UserError(`${PROXY_IN_THE_WAY} ${CONNECT}`);
  // The user may have logged in to another workspace since they connected.
  const refusal = await refusalOfWorkspace({ env, dataDir }, levelsWithoutPlateau(home, readConnected(home, dataDir)));
  if (refusal) throw new UserError(refusal);
  // Under the lock, so that it cannot bring back a route that a disconnect is removing.
  return whileLocked(dataPaths(dataDir).connectLock, async () => {
    const connection = readConnection(home);
    if (!connection) throw new UserError(`Its record of the connection is lost. ${CONNECT}`);
    routes.join(dataDir, home, connection);
    return (await ensureListening({ dataDir, port: connection.port, env })).service.pid;
  });
}
