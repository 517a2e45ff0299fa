import { isLoopbackPort } from '../../../base/loopback.ts';
import { Routes } from '../../common/routes.ts';
import { userSettingsFile } from '../locations.ts';
import { CLIENT, readConnection } from './configuration.ts';
import { readVariables } from './file.ts';

export const routes = new Routes(CLIENT, (dataDir, configDir) => {
  const connection = readConnection(configDir);
  return (connection?.dataDir === dataDir && connection.proxy) || undefined;
});

/** Whether a client started now would come to this folder's service. */
export function isRouted(dataDir: string): boolean {
  const route = routes.read(dataDir);
  const namesPort = (configDir: string): boolean =>
    isLoopbackPort(readVariables(userSettingsFile(configDir)).ANTHROPIC_BASE_URL ?? '', route?.port ?? 0);
  return route?.configDirs.some(namesPort) ?? false;
}
