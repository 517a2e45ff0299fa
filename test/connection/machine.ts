// A user's computer: a throwaway home, the real client, the `plateau` command and a mock API as the only upstream.
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { connectionFiles, userSettingsFile } from '../../electron/clients/claude/locations.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { createSandbox, runClaude, runIn } from '../support/claude.ts';
import { mockApi } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { isRunning } from '../support/processes.ts';

/** `folder` names both the configuration folder and the data folder. */
export async function createMachine({ settings = '{\n  "model": "opus"\n}\n', folder = 'plain', files = {} } = {}) {
  const sandbox = createSandbox({ 'a.txt': 'one\n', ...files });
  const dataDir = join(sandbox.home, `${folder} data`);
  const playbook = createPlaybook();
  const api = await mockApi({ model: playbook.model });
  const port = await unsharedPort();
  const configDir = (sandbox.configDir = sandbox.env.CLAUDE_CONFIG_DIR = join(sandbox.home, folder));
  const settingsPath = userSettingsFile(configDir);
  mkdirSync(configDir);
  if (settings !== null) writeFileSync(settingsPath, typeof settings === 'function' ? settings(api.url) : settings);

  const service = () => findService(dataDir);
  const plateau = (args, { env = {}, command = cliCommand() } = {}) =>
    runIn(sandbox, command[0], [...command.slice(1), ...args, '--data-dir', dataDir], env);
  const readSettings = () => JSON.parse(readFileSync(settingsPath, 'utf8').replace(/^\uFEFF/, ''));

  async function killService() {
    const running = await service();
    if (!running) return undefined;
    process.kill(running.pid, 'SIGKILL');
    await expect.poll(() => isRunning(running.pid)).toBe(false);
    return running.pid;
  }

  onTestFinished(async () => {
    // First, or a watcher would start the service again.
    rmSync(connectionFiles(configDir).hook, { force: true });
    if ((await service())?.detached) await killService();
  });

  return {
    sandbox,
    dataDir,
    configDir,
    settingsPath,
    files: connectionFiles(configDir),
    port,
    proxyUrl: `http://127.0.0.1:${port}`,
    api,
    playbook,
    service,
    killService,
    plateau,
    readSettings,
    settingsBytes: () => readFileSync(settingsPath),
    editSettings(change) {
      const edited = readSettings();
      change(edited);
      writeFileSync(settingsPath, JSON.stringify(edited, null, 2));
    },
    /** With no `--upstream` in `args`, the settings or `env` must name the mock. */
    async connect(args = ['--upstream', api.url], options = {}) {
      const finished = await plateau(['connect', '--yes', '--port', `${port}`, ...args], options);
      expect(finished).toMatchObject({ code: 0, stderr: '' });
      return finished;
    },
    /** With nothing to route it but the settings. */
    claude: (options = {}) => runClaude(sandbox, { prompt: 'Go.', baseUrl: null, ...options }),
    /** As the client runs it, but from a parent that ends at once, so that no watcher stays. */
    runHook(command = readSettings().hooks.SessionStart.at(-1).hooks[0].command) {
      return runIn(sandbox, '/bin/sh', ['-c', '/bin/sh -c "$0"; exit $?', command]);
    },
    async recordedCalls() {
      const sessions = JSON.parse((await plateau(['sessions', '--json'])).stdout);
      return sessions.reduce((sum, { calls }) => sum + calls, 0);
    },
  };
}

/** A step that holds the session until `resume()`, so that a test can act in the middle of it. */
export function pause(step) {
  const [reached, resumed] = [Promise.withResolvers(), Promise.withResolvers()];
  return {
    reached: reached.promise,
    resume: () => resumed.resolve(),
    step: () => {
      reached.resolve();
      return { ...step, fault: { kind: 'stall', afterEvents: 0, until: resumed.promise } };
    },
  };
}

/** Another program's server on the port, until the test ends. Gives the keys that it has been sent. */
export async function occupy(port) {
  const keys = [];
  const server = createServer(({ headers }, response) => {
    keys.push(...[headers['x-api-key'], headers.authorization].filter(Boolean));
    response.end('Somebody else');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return keys;
}
