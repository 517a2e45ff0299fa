// Writes a data folder as this release does, with a session in mid-task, for every later release to open.
// Run it once for each release, and never for one that has shipped: node test/service/write-release-fixture.ts
import { copyFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { answer, bash, delegate } from '../../electron/lab/mock/steps.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { VERSION } from '../../electron/install/version.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { pricesApi, projectsApi, settingsApi } from '../../shared/api/settings.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { cleanUp, startTestService } from '../support/service.ts';

const at = Date.UTC(2026, 11, 25, 12);
const book = createPlaybook();
const api = await startMockApi({ model: book.model, now: () => at, plan: () => ({ fiveHour: 0.2, week: 0.5 }) });
// The same on every machine, since the test has to open the folder where it was written.
const dataDir = `/tmp/plateau-release-${VERSION}`;
const service = await startTestService({ dataDir, upstream: api.url, clock: () => at });
const control = createClient({ url: service.controlUrl, token: service.token });

const settings = { ceiling: 60_000, neverFold: ['WebFetch'], retentionDays: null };
const price = { input: 1, cacheRead: 0.1, cacheWrite5m: 1.25, cacheWrite1h: 2, output: 5 };
await control.call(settingsApi.update, settings);
await control.call(pricesApi.set, { model: 'own-model', price });

const files = sources('module', 14, 1500);
const options = { sessionId: 'release-fixture', preambleLength: 3000, login: 'subscription' } as const;
const client = new ScriptedClient({
  ...options,
  url: service.proxyUrl,
  files,
  tools: { Bash: () => ({ content: noisyBuild() }) },
});
const { sessionId, project } = client.options;
book.cueSubagent([answer('The lock is released twice.')]);
book.cue([delegate('Investigate', 'Find the fault.'), ...readAll(project, files), answer('Read.')]);
await client.prompt('Find the fault in the lock.');
await control.call(projectsApi.choose, { project, level: 'careful' });
await control.call(sessionsApi.choose, { sessionId, strategy: 'project' });
await control.call(sessionsApi.pin, { sessionId, path: `${project}/module0.js`, pinned: true });
book.cue([bash('make'), answer('Built.')]);
await client.prompt('Now build it.');
if (!service.calls.some(({ decision }) => decision.action === 'cut')) throw new Error('The session has no checkpoint.');

const { session, pins } = await control.call(sessionsApi.get, { sessionId });
const { calls, costUsd, baselineUsd, checkpoints, usage, firstPrompt, choice } = session;
const detail = { pins, session: { calls, costUsd, baselineUsd, checkpoints, usage, firstPrompt, choice } };
await service.close();

const folder = join(import.meta.dirname, '..', 'fixtures', 'releases', VERSION);
const expected = {
  at,
  dataDir,
  settings,
  price,
  detail,
  client: options,
  messages: client.messages,
  lastSent: api.calls().at(-1).body,
};
mkdirSync(folder, { recursive: true });
copyFileSync(dataPaths(dataDir).database, join(folder, 'plateau.db'));
cpSync(dataPaths(dataDir).saved, join(folder, 'saved'), { recursive: true });
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected)}\n`);
await Promise.all([cleanUp(), api.close()]);
rmSync(dataDir, { recursive: true });
console.log(`Wrote ${folder}`);
