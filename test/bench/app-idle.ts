// What the app's main process costs while nothing happens, after one session. Electron itself is a stand-in.
// Usage: npm run bench:one -- app-idle [SECONDS]
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { openApp } from '../app/launch-app.ts';
import { cleanUp } from '../support/service.ts';

const SETTLE_MS = 10_000;
const seconds = Number(process.argv[2] ?? 60);
const upstream = await startMockApi({});
try {
  const { user, service } = await openApp({ upstream: upstream.url });
  await new ScriptedClient({ url: service.proxyUrl }).prompt('Hello');
  await user.workWithin(SETTLE_MS);
  const { work, cpuMs } = await user.workWithin(seconds * 1000);
  const share = (cpuMs / (seconds * 10)).toFixed(3);
  console.log(`Idle for ${seconds} s: ${work.length} wake-ups, ${cpuMs.toFixed(0)} ms of processor time (${share}%)`);
} finally {
  await cleanUp();
  await upstream.close();
}
