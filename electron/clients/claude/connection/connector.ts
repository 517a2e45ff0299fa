import os from 'node:os';
import { notedFolders } from '../../../edits/folders.ts';
import { isInstalled } from '../../common/program.ts';
import type { Connector } from '../../interfaces/connector.ts';
import { clientVersion } from '../doctor/version-check.ts';
import { claudeConfigDir } from '../locations.ts';
import { pickModel } from '../pick-model.ts';
import { CLIENT, readConnection } from '../settings/configuration.ts';
import { hasPlanLogin, modObstacle } from '../settings/mod-obstacles.ts';
import { isRouted } from '../settings/route.ts';
import { variableSources } from '../settings/routing.ts';
import { connect } from './connect.ts';
import { diagnose } from './diagnose.ts';
import { disconnect, removeAll } from './disconnect.ts';
import { launch } from './launch.ts';
import { refreshConnections } from './refresh.ts';
import { revive } from './revive.ts';
import { connectionStatus } from './status.ts';

export const claudeConnector: Connector = {
  movesOpenSessions: true,
  presence(context) {
    const hasKey = variableSources(context).some(
      ({ variables }) => variables.ANTHROPIC_API_KEY || variables.ANTHROPIC_AUTH_TOKEN,
    );
    const login = hasPlanLogin(context) ? 'plan' : hasKey ? 'key' : null;
    return { found: login === 'plan' || isInstalled(CLIENT, context.env, claudeConfigDir(context.env)), login };
  },
  connectedTo: (env) => readConnection(claudeConfigDir(env))?.dataDir,
  status: connectionStatus,
  connect,
  disconnect,
  removeAll,
  refresh: refreshConnections,
  revive,
  isRouted,
  mod: {
    isLoaded: (dataDir) => notedFolders(dataDir, CLIENT).some((folder) => readConnection(folder)?.mod),
    obstacle: async (context) => modObstacle(context, await clientVersion(context.env)),
  },
  launch,
  pickModel,
  diagnose,
  variableSources: (env) => variableSources({ env, cwd: env.HOME || os.homedir() }).map(({ variables }) => variables),
};
