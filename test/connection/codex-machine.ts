// A user's computer with the real Codex, the `plateau` command and a mock as the only upstream.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { codexFiles } from '../../electron/clients/codex/settings/locations.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { createResponsesPlaybook } from '../../electron/lab/mock/responses/playbook.ts';
import { runIn } from '../support/claude.ts';
import { type CodexOptions, createCodexSandbox } from '../support/codex.ts';
import { responsesMock } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { isRunning } from '../support/processes.ts';

/** With `ownUrl`, the user's settings name the mock as their gateway. Without it, every command must name the mock. */
export async function createCodexMachine({
  ownUrl = true,
  ...options
}: Partial<CodexOptions> & { ownUrl?: boolean } = {}) {
  const book = createResponsesPlaybook();
  const api = await responsesMock({ model: book.model });
  const upstream = `${api.url}/team/v1`;
  const sandbox = createCodexSandbox({ baseUrl: ownUrl ? upstream : null, ...options });
  const dataDir = join(sandbox.home, "it's data");
  const files = codexFiles(sandbox.codexHome);
  const port = await unsharedPort();

  const service = () => findService(dataDir);
  const plateau = ([verb, ...args], { env = {}, command = cliCommand() } = {}) =>
    runIn(sandbox, command[0], [...command.slice(1), verb, '--data-dir', dataDir, ...args], env);

  async function killService() {
    const running = await service();
    if (!running) return undefined;
    process.kill(running.pid, 'SIGKILL');
    await expect.poll(() => isRunning(running.pid)).toBe(false);
    return running.pid;
  }

  onTestFinished(async () => {
    // First, or a watcher would start the service again.
    rmSync(files.script, { force: true });
    await killService();
  });

  const tryToConnect = (options = {}) =>
    plateau(
      ['connect', '--client', 'codex', '--yes', '--port', `${port}`, ...(ownUrl ? [] : ['--upstream', upstream])],
      options,
    );

  return {
    sandbox,
    dataDir,
    files,
    port,
    api,
    upstream,
    book,
    service,
    killService,
    plateau,
    tryToConnect,
    config: () => readFileSync(files.config, 'utf8'),
    async connect(options = {}) {
      const finished = await tryToConnect(options);
      expect(finished).toMatchObject({ code: 0, stderr: '' });
      return finished;
    },
    /** As Codex runs it, but from a parent that ends at once, so that no watcher stays. */
    runHook() {
      const { command } = JSON.parse(readFileSync(files.hooks, 'utf8')).hooks.SessionStart.at(-1).hooks[0];
      return runIn(sandbox, '/bin/sh', ['-c', '/bin/sh -c "$0"; exit $?', command]);
    },
    sessions: async () => JSON.parse((await plateau(['sessions', '--json'])).stdout),
  };
}
