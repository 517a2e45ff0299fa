// Starting and steering a service that runs in a process of its own.
import { spawn } from 'node:child_process';
import { closeSync, fstatSync, ftruncateSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cliCommand } from '../install/installation.ts';
import { findService, type ServiceInfo } from './discovery.ts';
import { tellService } from './own-routes-client.ts';
import { createDataDir, dataPaths } from '../install/data-folder.ts';
import { OWNER_ONLY_FILE } from '../base/files.ts';
import { EXIT_CODES, messageOf, UserError } from '../base/user-error.ts';

/** What can be told to a service through the flags and the environment of `plateau serve`. */
export interface DetachedOptions {
  dataDir: string;
  /** The proxy's port; 0 picks one. By default that of the service taken over, the one that connected clients use, or DEFAULT_PORT. */
  port?: number;
  /** Where the default port is busy, picks a free one. */
  anyPortIfBusy?: boolean;
  /** Wins over the stored setting. It may have a path prefix. */
  upstream?: string;
  /** Takes over from whichever service runs on this folder. */
  takeOver?: boolean;
  /** Keeps running clients alive after a quit or a disconnect: every session is served as under `off`. */
  passThrough?: boolean;
  /** Where the proxy variables and NODE_EXTRA_CA_CERTS are read from. Default `process.env`. */
  env?: NodeJS.ProcessEnv;
}

const START_WITHIN_MS = 60_000;
const MAX_LOG_BYTES = 1024 * 1024;

/** The service that runs on this folder, started in the background if there is none in full working order. */
export async function ensureService(options: DetachedOptions): Promise<ServiceInfo> {
  const running = await findService(options.dataDir);
  return running && !running.passThrough ? running : startDetached(options);
}

/** Starts `plateau serve --detached`, which outlives this process. If another service wins the race, gives that one. */
export async function startDetached(options: DetachedOptions): Promise<ServiceInfo> {
  const { dataDir, env } = options;
  createDataDir(dataDir);
  const log = openLog(dataDir);
  const logStart = fstatSync(log).size;
  const [program, ...command] = cliCommand();
  const child = spawn(program, [...command, ...serveArguments(options)], {
    cwd: '/',
    env,
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.on('error', () => {}).unref();
  for (const deadline = performance.now() + START_WITHIN_MS; performance.now() < deadline; await sleep(40)) {
    // Read once, as the child may end during the look-up.
    const { exitCode, signalCode } = child;
    const lostRace = exitCode === EXIT_CODES.alreadyRunning;
    const running = await findService(dataDir);
    if (running && (lostRace || running.pid === child.pid)) return running;
    if (!lostRace && (exitCode !== null || signalCode !== null)) break;
  }
  child.kill();
  const said = readFileSync(dataPaths(dataDir).log).subarray(logStart).toString().trim();
  throw new UserError(said.replace(/^plateau: /, '') || 'The service did not start. Run `plateau serve` to see why.');
}

/** It frees its ports at once, and ends when its streams have. False where none was running. */
export async function stopService(dataDir: string): Promise<boolean> {
  const running = await findService(dataDir);
  if (running) await tellService(running, 'stop');
  return running !== undefined;
}

function serveArguments({ dataDir, port, anyPortIfBusy, upstream, takeOver, passThrough }: DetachedOptions): string[] {
  return [
    ['serve', '--detached', '--data-dir', dataDir],
    port === undefined ? [] : ['--port', String(port)],
    upstream ? ['--upstream', upstream] : [],
    anyPortIfBusy ? ['--any-port'] : [],
    takeOver ? ['--take-over'] : [],
    passThrough ? ['--pass-through'] : [],
  ].flat();
}

function openLog(dataDir: string): number {
  try {
    const log = openSync(dataPaths(dataDir).log, 'a', OWNER_ONLY_FILE);
    if (fstatSync(log).size > MAX_LOG_BYTES) ftruncateSync(log);
    return log;
  } catch (error) {
    const fix = 'Make it writable, or choose another with --data-dir.';
    throw new UserError(`Cannot write to the data folder ${dataDir} (${messageOf(error)}). ${fix}`);
  }
}
