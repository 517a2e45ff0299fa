// How quick the ledger stays with a year of heavy use stored: npm run bench:one -- ledger [SESSIONS] [CALLS] [ONLY]
// ONLY is a pattern for the names of the operations to time, such as `delete`.
import { statSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { checkDatabase } from '../../electron/service/connection/service-checks.ts';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../../electron/clients/claude/plan.ts';
import { enterAccount } from '../../electron/store/accounts.ts';
import { recordCall } from '../../electron/store/ledger.ts';
import { API_PREFIX } from '../../shared/api/route.ts';
import { EXPORT_ROUTE, historyApi } from '../../shared/api/history.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi, pricesApi } from '../../shared/api/settings.ts';
import { aCall, DAY, startLedger, TOKEN, tokens } from '../support/ledger.ts';
import { cleanUp, plateau } from '../support/service.ts';

const [SESSIONS = 1000, CALLS = 500_000] = process.argv.slice(2, 4).map(Number);
const ONLY = new RegExp(process.argv[4] ?? '');
const LIVE = 10;
const MODELS = ['claude-opus-5-6', 'claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5'];

const { api, url, store, record, policyFor, dataDir } = await startLedger({ retention: false });
const now = Date.now();

function callOf(session: number, index: number) {
  const age = session < LIVE ? 0 : (session / SESSIONS) * 365 * DAY;
  const usage = tokens({ input: 3, cacheRead: 40_000 + index * 7, cacheWrite1h: 1500, output: 400 });
  return aCall({
    at: now - age - (CALLS / SESSIONS - index) * 20_000,
    sessionId: `${session.toString(16).padStart(8, '0')}-0000-4000-8000-000000000000`,
    conversationId: index % 50 < 15 ? `agent-${Math.floor(index / 50)}` : 'main',
    project: `/Users/dev/code/project-${session % 40}`,
    model: MODELS[index % MODELS.length],
    usage,
    direct: { ...usage, cacheRead: usage.cacheRead * 2 },
  });
}

const results: Record<string, object> = {};

/** `stall` is the longest time for which the service's thread, and so any stream, was held up. */
async function measure(name: string, times: number, work: (round: number) => unknown) {
  if (!ONLY.test(name)) return;
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const ms: number[] = [];
  delay.enable();
  await sleep(5);
  for (let round = 0; round < times; round++) {
    const start = performance.now();
    await work(round);
    ms.push(performance.now() - start);
    await setImmediate();
  }
  await sleep(5);
  delay.disable();
  ms.sort((a, b) => a - b);
  const at = (share: number) => Number(quantile(ms, share).toPrecision(3));
  results[name] = { times, 'p50 ms': at(0.5), 'p99 ms': at(0.99), 'stall ms': Math.round(delay.max / 1e6) };
}

const CLAUDE = { client: 'claude', startingWeights: CLAUDE_PLAN_WEIGHTS } as const;

try {
  for (let session = SESSIONS - 1; session >= 0; session--) {
    const calls = Array.from({ length: CALLS / SESSIONS }, (_, index) => callOf(session, index));
    store.write((db) => {
      for (const call of calls) recordCall(db, call, enterAccount(db, CLAUDE, call), call.at);
    });
  }
  store.scrub();
  const megabytes = Math.round(statSync(dataPaths(dataDir).database).size / 1e6);
  const { sessionId, project } = callOf(0, 0);
  const price = { input: 1, cacheRead: 0.1, cacheWrite5m: 1.25, cacheWrite1h: 2, output: 5 };

  await measure('record a call', 2000, (round) => record(callOf(1 + (round % (LIVE - 1)), CALLS / SESSIONS)));
  await measure("read a session's policy", 2000, () => policyFor(sessionId, project));
  await measure('popover', 50, () => api.call(overviewApi.get));
  for (const by of ['day', 'project', 'model'] as const) {
    await measure(`history by ${by}, all time`, 20, () => api.call(historyApi.get, { by }));
  }
  await measure('search sessions', 20, () => api.call(sessionsApi.list, { search: 'project-3' }));
  await measure('one session with its calls', 20, async () => {
    await api.call(sessionsApi.get, { sessionId });
    await api.call(sessionsApi.calls, { sessionId });
  });
  await measure('plateau sessions --json', 3, () => plateau(['sessions', '--json', '--data-dir', dataDir]));
  await measure('plateau statusline', 3, () =>
    plateau(['statusline', '--data-dir', dataDir], { input: JSON.stringify({ session_id: sessionId }) }),
  );
  await measure('export every call', 1, async () => {
    // Read and dropped: gathering it into one blob would stall this process, which here is the service's too.
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ by: 'call', format: 'csv' });
    const reply = await fetch(url + API_PREFIX + EXPORT_ROUTE, { method: 'POST', headers, body });
    await reply.body?.pipeTo(new WritableStream());
  });
  await measure('reprice every session', 1, () => api.call(pricesApi.set, { model: 'claude-opus-5-6', price }));
  await measure("doctor's check of the database", 1, () => checkDatabase(dataDir));
  await measure('delete one session', 1, () => api.call(dataApi.deleteSession, { sessionId }));
  await measure('delete everything', 1, () => api.call(dataApi.deleteAll, { confirm: true }));
  console.log(`${SESSIONS} sessions, ${CALLS} calls, ${megabytes} MB`);
  console.table(results);
} finally {
  await cleanUp();
}
