// What the SessionStart hook adds to a session's start, and how soon its watcher restarts a killed service.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { builtPath } from '../../electron/install/installation.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { findService } from '../../electron/instance/discovery.ts';

const ROUNDS = 5;

const home = mkdtempSync(join(tmpdir(), 'plateau-'));
const dataDir = join(home, '.plateau');
const env = { PATH: '/usr/bin:/bin', HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude') };
const run = (program, ...args) => promisify(execFile)(program, args, { env });
const plateau = (...args) => run(process.execPath, builtPath('cli.js'), ...args);
const api = await startMockApi();

async function killService() {
  process.kill((await findService(dataDir)).pid, 'SIGKILL');
  while (await findService(dataDir)) await sleep(10);
}

async function report(name, work, prepare = async () => {}) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await prepare();
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${quantile(times, 0.5)} ms, worst ${times.at(-1)} ms`);
}

try {
  await plateau('connect', '--yes', '--upstream', api.url);
  const { hooks } = JSON.parse(readFileSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8'));
  const { command } = hooks.SessionStart[0].hooks[0];
  // Its parent ends at once, so no watcher stays to race the next round.
  const hookAlone = () => run('/bin/sh', '-c', '/bin/sh -c "$0"; exit $?', command);
  await report('Hook, service up', hookAlone);
  await report('Hook, service down', hookAlone, killService);

  // This process now stands for the client.
  await run('/bin/sh', '-c', command);
  const serviceIsBack = async () => {
    while (!(await findService(dataDir))) await sleep(50);
  };
  await report('Restart after a kill, mid-session', serviceIsBack, () => sleep(1000).then(killService));
} finally {
  await plateau('uninstall', '--yes');
  await api.close();
  rmSync(home, { recursive: true, force: true });
}
