import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, read } from '../../electron/lab/mock/steps.ts';
import { readFinishedForecasts, saveForecast } from '../../electron/store/forecasts.ts';
import { createConversationMemory } from '../../electron/store/memory.ts';
import { isRewriteOwed, oweRewrite, rewriteIfOwed } from '../../electron/store/rewrite.ts';
import { openStore } from '../../electron/store/store.ts';
import { createClient } from '../../shared/api/client.ts';
import { incidentsApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi, pricesApi, projectsApi, settingsApi } from '../../shared/api/settings.ts';
import { marksOnDisk } from '../support/folders.ts';
import { DAY, startLedger } from '../support/ledger.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, startTestService } from '../support/service.ts';

afterEach(cleanUp);

/** Leaves `secret-of-ID.` in each place that holds a session's content. */
function leaveContent({ store, add }, sessionId, { round = 0, recorded = true, at = Date.now() } = {}) {
  const secret = `secret-of-${sessionId}.`;
  const memory = createConversationMemory(store);
  const conversation = { sessionId, conversationId: `c${round % 5}` };
  const text = secret.repeat(1 + ((round * 37 + sessionId.length * 11) % 90));
  memory.append(conversation, [{ anchor: `${round}`, kind: 'checkpoint', data: text }]);
  memory.writeNote(conversation, 'state', text);
  if (round === 0) memory.save(sessionId, memory.savedFolder(sessionId), [{ name: 'report.txt', text: secret }]);
  if (recorded) add({ ...conversation, at, firstPrompt: secret, project: `/code/folder-of-${sessionId}.` });
}

function leaveLargeNote({ store }, sessionId) {
  createConversationMemory(store).writeNote({ sessionId, conversationId: 'main' }, 'large', 'x'.repeat(5e6));
  store.scrub();
}

function leaveForecast({ store }, sessionId, seededAt = null) {
  const outcome = { expected: { p10: 1, p50: 2, p90: 3 }, calls: 2, finished: true, shippedScore: 1, score: 1 };
  const prompt = { promptKey: 'k', promptIndex: 0, at: 1, project: `/folder-of-${sessionId}.`, model: 'm', words: [7] };
  store.write((db) => saveForecast(db, { sessionId, seededAt, ...prompt, ...outcome }));
}

const forecastWords = ({ store }) =>
  Object.fromEntries(store.read((db) => readFinishedForecasts(db, 10)).map((row) => [row.sessionId, row.words]));
const sweep = (api, change = {}) => api.call(settingsApi.update, { retentionDays: 30, ...change });
const ids = async (api) => (await api.call(sessionsApi.list, {})).sessions.map(({ id }) => id).sort();

describe('delete my data', () => {
  it('leaves no content or damaged copy on disk or in the engine, and keeps settings, choices and prices', async () => {
    const ledger = await startLedger();
    const { api, dataDir } = ledger;
    leaveContent(ledger, 'one');
    leaveContent(ledger, 'killed', { recorded: false });
    leaveForecast(ledger, 'one');
    leaveForecast(ledger, 'seeded', Date.now());
    ledger.report({ at: 1, kind: 'upstream', sessionId: null, message: 'secret-of-an-incident.' });
    writeFileSync(join(dataDir, 'plateau.db.damaged-2026-01-01T000000'), 'secret-of-long-ago.');
    await api.call(sessionsApi.pin, { sessionId: 'one', path: '/secret-of-a-pin.', pinned: true });
    await api.call(projectsApi.choose, { project: '/code/chosen', strategy: 'off' });
    await api.call(settingsApi.update, { ceiling: 50_000 });
    const price = { input: 1, cacheRead: 1, cacheWrite5m: 1, cacheWrite1h: 1, output: 1 };
    await api.call(pricesApi.set, { model: 'local', price });
    expect(marksOnDisk(dataDir)).toContain('secret-of-one');

    expect(await api.call(dataApi.deleteAll, { confirm: true })).toEqual({ sessions: 1 });
    expect(marksOnDisk(dataDir)).toEqual([]);
    expect(ledger.forgotten).toContain(undefined);
    expect(await api.call(dataApi.summary)).toMatchObject({ sessions: 0, calls: 0 });
    expect(ledger.policyFor('new', '/code/chosen').strategy).toBe('off');
    expect(ledger.policyFor('one', null)).toMatchObject({ ceiling: 50_000, prices: { own: { local: price } } });
  });

  it('empties the inspector of a projected session, which then carries on', async () => {
    const playbook = createPlaybook();
    const upstream = await mockApi({ model: playbook.model });
    const service = await startTestService({ upstream: upstream.url, strategy: 'constant' });
    const api = createClient({ url: service.controlUrl, token: service.token });
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const files = Object.fromEntries(names.map((name) => [name, `secret-of-file-${name}.\n`.repeat(300)]));
    const client = new ScriptedClient({ url: service.proxyUrl, files });
    playbook.cue([...names.map((name) => read(`/work/app/${name}`)), answer('Done'), answer('Still here')]);
    await client.prompt('secret-of-prompt.');
    const inspect = () => api.call(sessionsApi.inspect, { sessionId: client.sessionId });
    expect(await inspect()).toMatchObject({ checkpointAt: expect.any(Number) });
    expect(marksOnDisk(service.dataDir)).toContain('secret-of-file-a');

    await api.call(dataApi.deleteAll, { confirm: true });
    expect(marksOnDisk(service.dataDir)).toEqual([]);
    expect(await inspect()).toBeNull();
    expect(await client.prompt('And now?')).toBe('Still here');
  });

  it('takes with a session the damaged copies that hold it, wherever its id lies, and no others', async () => {
    const ledger = await startLedger();
    leaveContent(ledger, 'session-one');
    const copy = (name) => join(ledger.dataDir, `plateau.db.damaged-2999-01-01T000000${name}`);
    const files = {
      '': 'nothing',
      '-wal': `${'x'.repeat(2 ** 20 - 4)}session-one`,
      '-2': 'session-two',
      '.mine': 'session-one',
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(copy(name), text);
    await ledger.api.call(dataApi.deleteSession, { sessionId: 'session-one' });
    expect(Object.keys(files).filter((name) => existsSync(copy(name)))).toEqual(['-2', '.mine']);
  });

  it('needs its confirmation', async () => {
    const { api, add } = await startLedger();
    add({});
    await expect(api.call(dataApi.deleteAll, {})).rejects.toMatchObject({ status: 400 });
    expect(await ids(api)).toEqual(['s1']);
  });

  it('takes single sessions out of pages that they shared with others', async () => {
    const ledger = await startLedger();
    const all = Array.from({ length: 30 }, (_, index) => `${'s'.repeat(1 + (index % 7))}${index}`);
    for (let round = 0; round < 25; round++) for (const id of all) leaveContent(ledger, id, { round });
    for (const sessionId of all) {
      expect(marksOnDisk(ledger.dataDir)).toContain(`secret-of-${sessionId}`);
      expect(await ledger.api.call(dataApi.deleteSession, { sessionId })).toEqual({ sessions: 1 });
      expect(marksOnDisk(ledger.dataDir)).not.toContain(`secret-of-${sessionId}`);
    }
  });

  it('rewrites a large database only once no stream is under way', async () => {
    const status = { version: '0', proxyUrl: '', upstream: '', demo: false, activeCalls: 1 };
    const ledger = await startLedger({ status: () => status });
    leaveContent(ledger, 'one');
    leaveLargeNote(ledger, 'other');
    const deleting = ledger.api.call(dataApi.deleteSession, { sessionId: 'one' });
    await expect.poll(() => ids(ledger.api)).toEqual([]);
    expect(ledger.store.read(isRewriteOwed)).toBe(true);
    status.activeCalls = 0;
    await deleting;
    expect(marksOnDisk(ledger.dataDir)).toEqual([]);
  });

  it('records calls and takes choices while a large database is rewritten', async () => {
    const ledger = await startLedger();
    const { store, api } = ledger;
    leaveLargeNote(ledger, 'other');
    store.write(oweRewrite);
    const rewrite = rewriteIfOwed(store);
    ledger.add({ sessionId: 'during' });
    expect(ledger.policyFor('during', null)).toMatchObject({ strategy: 'auto' });
    expect(() => store.write(oweRewrite)).toThrow('removing deleted data');
    const results = await Promise.all([rewrite, rewriteIfOwed(store), api.call(settingsApi.update, { paused: true })]);
    expect(results).toMatchObject([true, true, { paused: true }]);
    expect(await ids(api)).toEqual(['during']);
    expect(await api.call(incidentsApi.list)).toEqual([]);
    expect([store.problem(), store.read(isRewriteOwed)]).toEqual([undefined, false]);
  });

  it('deletes a call that was still waiting for a locked database', async () => {
    const ledger = await startLedger();
    const other = openStore(ledger.dataDir);
    other.write(() => ledger.add({ firstPrompt: 'secret-of-waiting.' }));
    other.close();
    await ledger.api.call(dataApi.deleteAll, { confirm: true });
    ledger.store.check();
    expect(await ids(ledger.api)).toEqual([]);
    expect(marksOnDisk(ledger.dataDir)).toEqual([]);
  });

  it('says so where a reader keeps a copy on disk, and finishes when asked again', async () => {
    const ledger = await startLedger();
    leaveContent(ledger, 'one');
    const reader = openStore(ledger.dataDir);
    const rows = reader.read((db) => db.prepare('SELECT * FROM journal').iterate());
    rows.next();
    await expect(ledger.api.call(dataApi.deleteAll, { confirm: true })).rejects.toThrow('a copy is still on disk');
    rows.return();
    reader.close();
    await ledger.api.call(dataApi.deleteAll, { confirm: true });
    expect(marksOnDisk(ledger.dataDir)).toEqual([]);
  });
});

describe('retention', () => {
  async function afterDays(days, options = {}) {
    let now = Date.now();
    const ledger = await startLedger({ clock: () => now, ...options });
    leaveContent(ledger, 'old');
    now += days * DAY;
    leaveContent(ledger, 'recent', { at: now });
    return { ...ledger, wait: (more) => (now += more * DAY) };
  }

  it("removes an old session's content and keeps its figures", async () => {
    const { api, dataDir, forgotten } = await afterDays(31);
    await sweep(api);
    expect(marksOnDisk(dataDir)).not.toContain('secret-of-old');
    expect(marksOnDisk(dataDir)).toContain('secret-of-recent');
    expect(forgotten).toEqual([['old']]);
    expect((await api.call(sessionsApi.get, { sessionId: 'old' })).session).toMatchObject({ costUsd: 1 });
  });

  it('removes a damaged copy once it was set aside longer ago than content is kept', async () => {
    const { api, dataDir, wait } = await afterDays(0);
    const day = new Date(wait(0)).toISOString().slice(0, 10);
    writeFileSync(join(dataDir, `plateau.db.damaged-${day}T000000`), 'secret-of-a-copy.');
    wait(28);
    await sweep(api);
    expect(marksOnDisk(dataDir)).toContain('secret-of-a-copy');
    wait(3);
    await sweep(api);
    expect(marksOnDisk(dataDir)).not.toContain('secret-of-a-copy');
  });

  it('removes the figures too once history has a limit', async () => {
    const { api, dataDir } = await afterDays(100);
    await sweep(api, { historyDays: 90 });
    expect(await ids(api)).toEqual(['recent']);
    expect(marksOnDisk(dataDir)).not.toContain('folder-of-old');
  });

  it("takes the words out of old forecasts, an imported one's by the day of its import", async () => {
    const ledger = await afterDays(31);
    for (const sessionId of ['old', 'recent']) leaveForecast(ledger, sessionId);
    leaveForecast(ledger, 'seeded-then', Date.now());
    leaveForecast(ledger, 'seeded-now', Date.now() + 31 * DAY);
    await sweep(ledger.api);
    expect(forecastWords(ledger)).toEqual({ old: [], recent: [7], 'seeded-then': [], 'seeded-now': [7] });
    await sweep(ledger.api, { historyDays: 30 });
    expect(forecastWords(ledger)).toEqual({ recent: [7], 'seeded-now': [7] });
  });

  it('runs when a service starts', async () => {
    const { dataDir, stop } = await afterDays(0);
    stop();
    await startLedger({ dataDir, clock: () => Date.now() + 31 * DAY });
    await expect.poll(() => marksOnDisk(dataDir).includes('secret-of-old')).toBe(false);
  });

  it('leaves a session that is in use when the clock jumps a year', async () => {
    const { api, dataDir, policyFor, wait } = await afterDays(0);
    policyFor('recent', null);
    wait(365);
    await sweep(api);
    expect(marksOnDisk(dataDir)).toContain('secret-of-recent');
    expect(marksOnDisk(dataDir)).not.toContain('secret-of-old');
  });

  it('counts from when a call was replayed, and not from the date that the replay gave it', async () => {
    const { url: upstream } = await mockApi();
    const replay = await startTestService({ upstream, replayClock: true });
    const headers = { date: new Date(Date.now() - 400 * DAY).toUTCString() };
    await new ScriptedClient({ url: replay.proxyUrl, sessionId: 'replayed', headers }).prompt('secret-of-replayed.');
    await replay.close();
    const { api, dataDir } = await startLedger({ dataDir: replay.dataDir });
    await sweep(api, { historyDays: 1 });
    expect(marksOnDisk(dataDir)).toContain('secret-of-replayed');
    expect(await ids(api)).toEqual(['replayed']);
  });

  it('does nothing under a replay clock', async () => {
    const { api, dataDir } = await afterDays(400, { retention: false });
    await sweep(api, { historyDays: 1 });
    expect(marksOnDisk(dataDir)).toContain('secret-of-old');
  });

  it('puts off the rewrite of a large database until a lull, also past a restart', async () => {
    const ledger = await afterDays(31);
    leaveLargeNote(ledger, 'recent');
    await sweep(ledger.api);
    expect(ledger.store.read(isRewriteOwed)).toBe(true);
    ledger.stop();
    const { store } = await startLedger({ dataDir: ledger.dataDir, clock: () => Date.now() + 32 * DAY });
    await expect.poll(() => store.read(isRewriteOwed)).toBe(false);
  });

  it('reaches content whose call was never recorded', async () => {
    const ledger = await afterDays(0);
    leaveContent(ledger, 'killed', { recorded: false });
    await sweep(ledger.api);
    expect(await ids(ledger.api)).toEqual(['old', 'recent']);
    ledger.wait(31);
    await sweep(ledger.api);
    expect(marksOnDisk(ledger.dataDir)).not.toContain('secret-of-killed');
  });

  it('reaches saved files that outlived their database, and no file that Plateau did not write', async () => {
    const ledger = await afterDays(0);
    const memory = createConversationMemory(ledger.store);
    memory.save('lost', memory.savedFolder('lost'), [{ name: 'report.txt', text: 'secret-of-lost.' }]);
    writeFileSync(join(ledger.dataDir, 'saved', 'notes.txt'), 'secret-of-the-user.');
    await sweep(ledger.api);
    expect(existsSync(`${memory.savedFolder('lost')}report.txt`)).toBe(true);
    ledger.wait(31);
    await sweep(ledger.api);
    expect(marksOnDisk(ledger.dataDir)).not.toContain('secret-of-lost');
    expect(marksOnDisk(ledger.dataDir)).toContain('secret-of-the-user');
  });
});
