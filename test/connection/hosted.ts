// Connecting with the service in this process, as the app has it: quick, for tests that need no hook and no client.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connectionFiles } from '../../electron/clients/claude/locations.ts';
import { startService } from '../../electron/service/service.ts';
import { createClient } from '../../shared/api/client.ts';
import { createSandbox } from '../support/claude.ts';
import { mockApi } from '../support/mock.ts';

/** `content` is the settings file, or gives it for the mock's URL. `options` are laid over the service's. */
export async function hostService(content, options = {}) {
  const sandbox = createSandbox();
  const api = await mockApi();
  const dataDir = join(sandbox.home, 'data');
  const settingsPath = join(sandbox.configDir, 'settings.json');
  mkdirSync(dataDir);
  if (content !== undefined) writeFileSync(settingsPath, typeof content === 'function' ? content(api.url) : content);
  const service = await startService({ dataDir, port: 0, upstream: api.url, env: sandbox.env, ...options });
  onTestFinished(() => service.close(0));
  return {
    sandbox,
    api,
    service,
    settingsPath,
    files: connectionFiles(sandbox.configDir),
    where: { env: sandbox.env, cwd: sandbox.project, dataDir },
    control: createClient({ url: service.controlUrl, token: service.token }),
    bytes: () => readFileSync(settingsPath),
    settings: () => JSON.parse(readFileSync(settingsPath, 'utf8').replace(/^\uFEFF/, '')),
  };
}
