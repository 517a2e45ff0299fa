// Kills the service at random moments under traffic, and looks for anything lost. The test and the benchmark share it.
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { read } from '../../electron/lab/mock/steps.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { updateSettings } from '../../electron/store/settings.ts';
import { withStore } from '../../electron/store/store.ts';
import { sources } from '../support/chores.ts';
import { throwawayFolder } from '../support/folders.ts';
import { onCleanUp, spawnCli, spawnService } from '../support/service.ts';
import { extendsRequest } from '../support/shown.ts';

const SESSIONS_AT_ONCE = 3;
const CALLS_A_SESSION = 40;
const FILES = sources('module', 30, 3000);

interface Progress {
  /** Replies that the client received whole. */
  finished: number;
  /** Requests that did not extend the one before. */
  rewrites: number;
  last?: Parameters<typeof extendsRequest>[0];
}

export async function killRepeatedly({ kills, seed, command }: { kills: number; seed: number; command?: string[] }) {
  const dataDir = throwawayFolder();
  await withStore(dataDir, (store) =>
    store.write((db) => updateSettings(db, { strategy: 'project', ceiling: 30_000 })),
  );
  const sessions = new Map<string, Progress>();
  const faults: string[] = [];
  const api = await startMockApi({
    keep: false,
    model({ body, headers }) {
      const session = sessions.get(String(headers['x-claude-code-session-id']));
      if (session.last && !extendsRequest(session.last, body)) session.rewrites++;
      session.last = body;
      return read(`/work/app/module${session.finished % 30}.js`);
    },
  });
  onCleanUp(() => api.close());

  const options = { upstream: api.url, dataDir, command };
  let service = await spawnService(options);
  const { port, proxyUrl } = service;
  let isRunning = true;

  async function work() {
    while (isRunning) {
      const client = new ScriptedClient({ url: proxyUrl, files: FILES, preambleLength: 6000 });
      const session: Progress = { finished: 0, rewrites: 0 };
      sessions.set(client.sessionId, session);
      client.type(`Study the modules, as session ${client.sessionId}.`);
      while (isRunning && session.finished < CALLS_A_SESSION) {
        try {
          await client.step();
          session.finished++;
          // The client answers a refusal of its thinking by sending again at once, which would hide the fault.
          if (client.sent.length > 1) faults.push(`${client.sessionId}: its thinking was refused`);
        } catch (error) {
          if (error.status >= 400) faults.push(`${client.sessionId}: ${error.message}`);
          await sleep(30);
        }
        client.sent.length = 0;
      }
      session.last = undefined;
    }
  }

  const finishedCalls = () => [...sessions.values()].reduce((sum, { finished }) => sum + finished, 0);
  const workers = Array.from({ length: SESSIONS_AT_ONCE }, work);
  const moments = fc.record({
    afterCalls: fc.nat(15),
    afterMs: fc.nat(40),
    duringStart: fc.nat(9),
    startMs: fc.nat(600),
  });
  for (const { afterCalls, afterMs, duringStart, startMs } of await fc.sample(fc.noBias(moments), {
    seed,
    numRuns: kills,
  })) {
    for (const target = finishedCalls() + afterCalls; finishedCalls() < target && faults.length === 0; ) await sleep(5);
    await sleep(afterMs);
    const { stderr } = await service.kill();
    if (stderr) faults.push(`the service said: ${stderr}`);
    if (duringStart === 0) {
      const starting = spawnCli(['serve', '--port', `${port}`, '--upstream', api.url, '--data-dir', dataDir], options);
      await sleep(startMs);
      await starting.kill();
    }
    service = await spawnService({ ...options, port });
  }
  isRunning = false;
  await Promise.all(workers);
  await service.kill();
  const checkpoints = audit(dataDir, sessions, faults);
  return { kills, sessions: sessions.size, finishedCalls: finishedCalls(), checkpoints, faults };
}

/** Adds to `faults`, and gives the number of checkpoints. */
function audit(dataDir: string, sessions: Map<string, Progress>, faults: string[]) {
  const database = new Sqlite(dataPaths(dataDir).database);
  const count = (rows: string, id: string) => Number(database.prepare(`SELECT count(*) FROM ${rows}`).pluck().get(id));
  const integrity = String(database.pragma('integrity_check', { simple: true }));
  if (integrity !== 'ok') faults.push(`the database is damaged: ${integrity}`);
  let checkpoints = 0;
  for (const [id, { finished, rewrites }] of sessions) {
    const recorded = count('calls WHERE session_id = ? AND status = 200', id);
    const stored = count("journal WHERE session_id = ? AND kind = 'checkpoint'", id);
    if (recorded < finished) faults.push(`${id}: ${finished} calls finished, and ${recorded} are recorded`);
    if (rewrites > stored)
      faults.push(`${id}: ${rewrites} requests did not extend the last, for ${stored} checkpoints`);
    checkpoints += stored;
  }
  database.close();
  return checkpoints;
}
