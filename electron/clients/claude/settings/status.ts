import type { ConnectOptions } from '../../interfaces/connector.ts';
import { CLIENT } from './configuration.ts';
import fs from 'node:fs';
import type { ConnectionStatus } from '../../../../shared/api/connection.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { UserError } from '../../../base/user-error.ts';
import { recommendedWay, WAYS_IN } from '../../../../shared/ways-in.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { hasPlanLogin, modObstacle } from './mod-obstacles.ts';
import { caveats, MOD_CAVEATS } from './caveats.ts';
import { holds } from './connected.ts';
import { wayOf } from './notes.ts';
import { runningClients } from '../hook/running-clients.ts';
import { claudeConfigDir, connectionFiles, userSettingsFile } from '../locations.ts';
import { hookEntry, modEntry, urlEntry } from './plan.ts';
import { type Proposal, propose, wantsStatusLine } from './proposal.ts';
import type { ClientContext } from './routing.ts';

export function settingsStatus(context: ClientContext, port: number, options: ConnectOptions): ConnectionStatus {
  const configDir = claudeConfigDir(context.env);
  const obstacle = modObstacle(context) ?? null;
  const places = {
    client: CLIENT,
    ways: [...WAYS_IN],
    refusal: null,
    settingsPath: userSettingsFile(configDir),
    backupPath: connectionFiles(configDir).backup,
    proxyUrl: loopbackUrl(port),
    modObstacle: obstacle,
    runningClients: runningClients(configDir).length,
    recommended: recommendedWay(hasPlanLogin(context) ? 'plan' : 'list', obstacle !== null),
  };
  try {
    const proposal = propose(context, port, options);
    const { connection, current, previous, changes } = proposal;
    const gateway = connection.proxy?.gateway ?? null;
    const problem = previous ? whatIsAmiss(context.dataDir, port, proposal) : null;
    return {
      state: !previous ? 'disconnected' : problem ? 'incomplete' : 'connected',
      problem,
      via: previous ? wayOf(previous) : null,
      ...places,
      gateway,
      changes,
      caveats: connection.proxy ? caveats(gateway ?? DEFAULT_UPSTREAM) : MOD_CAVEATS,
      statusLine: wantsStatusLine({ file: current, connection: previous }),
      connectedAt: previous?.connectedAt ?? null,
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const nothing = { via: null, gateway: null, changes: [], caveats: caveats(DEFAULT_UPSTREAM), connectedAt: null };
    return { state: 'unreadable', problem: error.message, statusLine: true, ...places, ...nothing };
  }
}

/** The status line and the restoring variables are the user's to remove, and are not missed. */
function whatIsAmiss(dataDir: string, port: number, { configDir, current, previous }: Proposal): string | null {
  if (previous?.dataDir !== dataDir) return `Claude Code is connected to the Plateau in ${previous?.dataDir}.`;
  const [{ hook }, { mod }] = [connectionFiles(configDir), dataPaths(dataDir)];
  if (previous.proxy) {
    if (!holds(current, urlEntry(loopbackUrl(port)))) return `The base URL is not ${loopbackUrl(port)}.`;
    if (!holds(current, hookEntry(configDir))) return 'The hook that starts Plateau has been removed.';
    if (!fs.existsSync(hook)) return `${hook} is missing.`;
  }
  if (previous.mod) {
    if (!holds(current, modEntry(dataDir, {}))) return 'The entry that loads the mod has been removed.';
    if (!fs.existsSync(mod)) return `${mod} is missing.`;
  }
  return null;
}
