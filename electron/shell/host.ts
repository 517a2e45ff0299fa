// The service inside the app: taking it over from a headless one, and handing it back.
import { app } from 'electron';
import { isRouted } from '../service/connection/connections.ts';
import { builtPath } from '../install/installation.ts';
import { proxyFromSystem, proxyFromVariables } from '../proxy/network.ts';
import { startService } from '../service/service.ts';
import { startDetached } from '../instance/detached.ts';
import type { Service } from '../service/types.ts';
import type { LaunchOptions } from './launch.ts';
import { createNapBlocker } from './power.ts';

export function hostService(options: LaunchOptions): Promise<Service> {
  return startService({
    ...options,
    host: 'app',
    uiDir: builtPath('renderer'),
    // Node's HTTP clients know nothing of the system's proxy settings or its PAC file.
    resolveProxy: (url) => app.resolveProxy(url),
    onBusy: createNapBlocker(),
  });
}

/**
 * Frees the ports. A running Claude Code keeps the address that it has, so where one may exist, a headless service
 * takes them, and stops by itself once it is not needed. Streams under way go on until `service.closed`.
 */
export async function handBack(service: Service, { dataDir, upstream }: LaunchOptions): Promise<void> {
  if (!isRouted(dataDir) && service.lastRequestAt() === undefined) return void service.close();
  const env = { ...process.env, ...(await systemProxyVariable(service.upstream())) };
  await startDetached({ dataDir, upstream, port: service.port, takeOver: true, env });
}

/** A headless service cannot ask the system for its proxy, so it is told today's answer. */
async function systemProxyVariable(upstream: string): Promise<NodeJS.ProcessEnv> {
  if (proxyFromVariables(new URL(upstream), process.env) !== undefined) return {};
  const proxy = proxyFromSystem(await app.resolveProxy(upstream));
  return proxy ? { HTTPS_PROXY: proxy.origin } : {};
}
