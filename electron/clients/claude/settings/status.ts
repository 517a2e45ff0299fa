import fs from 'node:fs';
import type { ConnectionStatus } from '../../../../shared/api/connection.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { UserError } from '../../../base/user-error.ts';
import { recommendedWay } from '../../../../shared/ways-in.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { hasPlanLogin, modObstacle } from './mod-obstacles.ts';
import { caveats, MOD_CAVEATS } from './caveats.ts';
import { hasEntry } from './entries.ts';
import { claudeConfigDir, connectionFiles, userSettingsFile } from '../locations.ts';
import { hookEntry, readEntry, urlEntry } from './plan.ts';
import { type ConnectOptions, type Proposal, propose } from './proposal.ts';
import type { ClientContext } from './routing.ts';

export function settingsStatus(context: ClientContext, port: number, options: ConnectOptions): ConnectionStatus {
  const configDir = claudeConfigDir(context.env);
  const obstacle = modObstacle(context) ?? null;
  const places = {
    settingsPath: userSettingsFile(configDir),
    backupPath: connectionFiles(configDir).backup,
    proxyUrl: loopbackUrl(port),
    modObstacle: obstacle,
    recommended: recommendedWay(hasPlanLogin(context) ? 'plan' : 'list', obstacle !== null),
  };
  try {
    const proposal = propose(context, port, options);
    const { gateway = null, previous, changes } = proposal;
    const problem = previous ? whatIsAmiss(context.dataDir, proposal) : null;
    return {
      state: !previous ? 'disconnected' : problem ? 'incomplete' : 'connected',
      problem,
      via: previous ? (previous.via ?? 'proxy') : null,
      ...places,
      gateway,
      changes,
      caveats: proposal.via === 'mod' ? MOD_CAVEATS : caveats(gateway ?? DEFAULT_UPSTREAM),
      connectedAt: previous?.connectedAt ?? null,
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const nothing = { via: null, gateway: null, changes: [], caveats: caveats(DEFAULT_UPSTREAM), connectedAt: null };
    return { state: 'unreadable', problem: error.message, ...places, ...nothing };
  }
}

/** The status line and the restoring variables are the user's to remove, and are not missed. */
function whatIsAmiss(dataDir: string, { configDir, port, current, previous }: Proposal): string | null {
  if (previous?.dataDir !== dataDir) return `Claude Code is connected to the Plateau in ${previous?.dataDir}.`;
  if (previous.via === 'mod') {
    const { mod } = dataPaths(dataDir);
    if (!previous.edit.entries.every((entry) => hasEntry(current.text, entry)))
      return "One of the mod's entries has been changed.";
    return fs.existsSync(mod) ? null : `${mod} is missing.`;
  }
  if (!hasEntry(current.text, urlEntry(loopbackUrl(port)))) return `The base URL is not ${loopbackUrl(port)}.`;
  if (!hasEntry(current.text, hookEntry(configDir))) return 'The hook that starts Plateau has been removed.';
  if (!hasEntry(current.text, readEntry(dataDir))) return 'The permission to read saved outputs has been removed.';
  const { hook } = connectionFiles(configDir);
  return fs.existsSync(hook) ? null : `${hook} is missing.`;
}
