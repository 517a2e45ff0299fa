// Starts the service for a test or a benchmark, on throwaway folders and with nothing of this machine's environment.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureBuilt } from '../../build/launcher/built.js';
import { builtPath, cliCommand } from '../../electron/install/installation.ts';
import { startService } from '../../electron/service/service.ts';
import { findService, newSecret, writeServiceFile } from '../../electron/instance/discovery.ts';
import type { ServiceOptions } from '../../electron/service/types.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { throwawayFolder } from './folders.ts';
import { unsharedPort } from './ports.ts';
import { isRunning } from './processes.ts';

const NO_PROCESS = 2 ** 31 - 1;

type Cleanup = () => unknown;
const cleanups: Cleanup[] = [];

export function onCleanUp(cleanup: Cleanup) {
  cleanups.push(cleanup);
}

/** Ends all that this file has started, newest first. Pass it to `afterEach` or `afterAll`. */
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** For a detached service that the test has started. */
export function endOnCleanUp<Started extends { pid: number }>(started: Started) {
  onCleanUp(() => isRunning(started.pid) && process.kill(started.pid, 'SIGKILL'));
  return started;
}

/** An environment built from nothing. */
export function bareEnv(home = throwawayFolder()): NodeJS.ProcessEnv {
  return { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude') };
}

/** As a service left it whose control port was an unshared one, so that this port is still free at each restart. */
async function newDataDir() {
  const dataDir = throwawayFolder();
  const [port, controlPort] = [await unsharedPort(), await unsharedPort()];
  writeServiceFile(dataDir, { version: 1, pid: NO_PROCESS, port, controlPort, token: newSecret() });
  return dataDir;
}

/** In this process, on free ports. `calls` and `incidents` fill as they happen. Pass `dataDir` again to restart. */
export async function startTestService(options: Partial<ServiceOptions> & { upstream: string | undefined }) {
  const calls: CallRecord[] = [];
  const incidents: Incident[] = [];
  const service = await startService({
    port: await unsharedPort(),
    onCall: (call) => calls.push(call),
    onIncident: (incident) => incidents.push(incident),
    ...options,
    env: options.env ?? bareEnv(),
    dataDir: options.dataDir ?? (await newDataDir()),
  });
  onCleanUp(() => service.close(0));
  return Object.assign(service, { calls, incidents });
}

interface CliOptions {
  /** Laid over `bareEnv()`. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
  /** A program and arguments to run the command under. */
  wrapper?: string[];
  /** In place of the command from source, such as the built one. */
  command?: string[];
}

/** The command as users have it, for benchmarks: from source it starts slower and takes more memory. */
export async function builtCommand() {
  await ensureBuilt();
  return [process.execPath, builtPath('cli.js')];
}

export function spawnCli(args: string[], options: CliOptions = {}) {
  const { env, cwd, input = '', wrapper = [], command = cliCommand() } = options;
  const [program, ...rest] = [...wrapper, ...command, ...args] as [string, ...string[]];
  const child = spawn(program, rest, { env: { ...bareEnv(), ...env }, cwd });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {}).end(input);
  const exited = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  onCleanUp(kill);
  return { child, output, exited, kill };
}

/** Runs `plateau ARGS` from source to its end, and gives `{ code, stdout, stderr }`. */
export function plateau(args: string[], options?: CliOptions) {
  return spawnCli(args, options).exited;
}

/** `plateau serve` as a child, once it listens. Pass `dataDir` and `port` again to restart after `kill()`. */
export async function spawnService(
  options: CliOptions & { upstream: string; dataDir?: string; port?: number; args?: string[] },
) {
  const { upstream, dataDir = await newDataDir(), port = await unsharedPort(), args = [] } = options;
  const cli = spawnCli(['serve', '--port', `${port}`, '--upstream', upstream, '--data-dir', dataDir, ...args], options);
  for (;;) {
    const info = await findService(dataDir);
    if (info && info.pid === cli.child.pid) return { ...info, ...cli, dataDir };
    if (cli.child.exitCode !== null) throw new Error(`serve ended: ${(await cli.exited).stderr}`);
    await sleep(50);
  }
}
