import { noteFolder } from '../../../edits/folders.ts';
import { isInstalled } from '../../common/program.ts';
import type { Connector } from '../../interfaces/connector.ts';
import { CLIENT, readConnection, routes } from '../settings/configuration.ts';
import { editSettings } from '../settings/edit.ts';
import { baseUrlAt } from '../settings/entries.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { readTextIfAny } from '../../../edits/user-file.ts';
import { variablesInFile } from '../settings/variables.ts';
import { connect } from './connect.ts';
import { diagnose } from './diagnose.ts';
import { disconnect, editedHomes, removeAll } from './disconnect.ts';
import { launch } from './launch.ts';
import { readLogin } from './login.ts';
import { openSessions } from './open-sessions.ts';
import { refusalOfCall } from './refusals.ts';
import { revive } from './revive.ts';
import { connectionStatus } from './status.ts';

export const codexConnector: Connector = {
  movesOpenSessions: false,
  presence: ({ env }) => ({
    found: isInstalled(CLIENT, env, codexHome(env)),
    login: readLogin(codexHome(env))?.kind ?? null,
  }),
  connectedTo: (env) => readConnection(codexHome(env))?.dataDir,
  status: connectionStatus,
  connect,
  disconnect,
  removeAll,
  async refresh(context, onFault) {
    const { dataDir } = context;
    const isConnected = (home: string): boolean => readConnection(home)?.dataDir === dataDir;
    // Like any edit, each ends by writing the hook's script anew. The user may have left while it waited for the lock.
    const refreshHome = (home: string): Promise<void> =>
      editSettings(home, () => (isConnected(home) ? noteFolder(dataDir, CLIENT, home) : undefined)).catch(onFault);
    await Promise.all(editedHomes(context).filter(isConnected).map(refreshHome));
  },
  revive,
  isRouted(dataDir) {
    const route = routes.read(dataDir);
    return (
      route?.configDirs.some((home) => readTextIfAny(codexFiles(home).config).includes(baseUrlAt(route.port))) ?? false
    );
  },
  strandedSessions: openSessions,
  refusalOfCall,
  launch,
  diagnose,
  variableSources: (env) => [variablesInFile(env), env],
};
