import { claudeConfigDir, type Environment } from '../../clients/claude/locations.ts';
import type { Connection } from '../../control/support/connection.ts';
import { connect } from './connect.ts';
import { diagnose } from './diagnose.ts';
import { restoreSettings } from './disconnect.ts';
import { connectionStatus } from './status.ts';
import { uninstall } from './uninstall.ts';

export function createConnection(dataDir: string, env: Environment): Connection {
  // The service belongs to no project.
  const context = { env, cwd: env.HOME ?? '/', dataDir };
  return {
    status: (options) => connectionStatus(context, options),
    connect: (options) => connect(context, { via: 'proxy', ...options }).then(() => connectionStatus(context)),
    // The service stays, for the page that asked.
    disconnect: () => restoreSettings({ configDir: claudeConfigDir(env), dataDir }),
    diagnose: () => diagnose(context),
    uninstall: () => uninstall(context),
  };
}
