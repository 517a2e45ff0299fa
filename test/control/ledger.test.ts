import { afterEach, describe, expect, it, vi } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { connect } from '../../electron/store/database.ts';
import { setOwnPrice } from '../../electron/store/prices.ts';
import { historyApi } from '../../shared/api/history.ts';
import { incidentsApi, overviewApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { pricesApi, settingsApi } from '../../shared/api/settings.ts';
import { formatCost, formatSaving } from '../../shared/format.ts';
import { aCall, DAY, HOUR, startLedger, tokens } from '../support/ledger.ts';
import { cleanUp } from '../support/service.ts';

afterEach(async () => {
  await cleanUp();
  vi.unstubAllEnvs();
});

const PRICE = { input: 1, cacheRead: 0.1, cacheWrite5m: 1.25, cacheWrite1h: 2, output: 10 };
const sessionOf = async (api, sessionId = 's1') => (await api.call(sessionsApi.get, { sessionId })).session;

describe('what a call costs and saves', () => {
  it('credits 10,000 removed cached tokens at the read price and no more', async () => {
    const { add, api } = await startLedger();
    add({ usage: tokens({ cacheRead: 40_000 }), direct: tokens({ cacheRead: 50_000 }) });
    const session = await sessionOf(api);
    expect(session.savedUsd).toBeCloseTo(0.002, 10);
    expect(session.savedTokens).toBe(10_000);
  });

  it('shows a loss where a smaller request missed the cache', async () => {
    const { add, api } = await startLedger();
    add({ usage: tokens({ cacheWrite5m: 40_000 }), direct: tokens({ cacheRead: 50_000 }), cacheMiss: true });
    const { today, live } = await api.call(overviewApi.get);
    expect(today).toMatchObject({ savedUsd: expect.closeTo(-0.19, 10), cacheMisses: 1 });
    expect(formatSaving(live[0])).toBe('lost $0.19 (1,900%)');
  });

  it('prices each cache lifetime at its own rate', async () => {
    const { add, api } = await startLedger();
    add({ usage: { input: 1e3, cacheRead: 1e5, cacheWrite5m: 1e4, cacheWrite1h: 2e4, output: 500 } });
    const { costUsd, split } = await sessionOf(api);
    expect(split).toEqual({ reads: expect.closeTo(0.02, 10), writes: expect.closeTo(0.214, 10), output: 0.01 });
    expect(costUsd).toBeCloseTo(0.244, 10);
  });

  it('credits each layer apart, and adds up what auto would have saved', async () => {
    const { add, api } = await startLedger();
    const reads = (millions) => tokens({ cacheRead: millions * 1e6 });
    const estimates = { direct: reads(10), compressed: reads(9), cached: reads(7), auto: reads(5) };
    add({ usage: reads(4), estimates }, { usage: reads(4), estimates });
    expect(await sessionOf(api)).toMatchObject({
      savedByLayer: {
        compression: expect.closeTo(0.4),
        lifetime: expect.closeTo(0.8),
        projection: expect.closeTo(1.2),
      },
      savedUsd: expect.closeTo(2.4),
      wouldSaveUsd: expect.closeTo(2),
    });
  });

  it('gives a refused call no cost, no saving and no call for a price', async () => {
    const { add, api } = await startLedger();
    add({ status: 404, model: 'claude-typo', usage: tokens({}), direct: tokens({ cacheRead: 1e6 }) });
    const overview = await api.call(overviewApi.get);
    expect(overview.today).toMatchObject({ calls: 1, unpricedCalls: 0, costUsd: 0, savedUsd: 0, savedTokens: 0 });
    expect(overview.unpricedModels).toEqual([]);
  });
});

describe('a model with no price', () => {
  it('is shown as unpriced, and never priced as its nearest relative', async () => {
    const { add, api } = await startLedger();
    add({ model: 'claude-sonnet-9' }, { sessionId: 's2' }, { sessionId: 's2', model: 'claude-sonnet-9' });
    expect(formatCost(await sessionOf(api))).toBe('unpriced');
    expect(formatCost(await sessionOf(api, 's2'))).toBe('$1.00 + 1 unpriced');
    expect((await api.call(sessionsApi.calls, { sessionId: 's1' })).calls[0].costs).toBeNull();
    expect((await api.call(overviewApi.get)).unpricedModels).toEqual(['claude-sonnet-9']);
    expect((await api.call(pricesApi.list)).models[0]).toMatchObject({ source: 'unpriced', calls: 2, price: null });
  });

  it('has its past calls repriced when it gets one, and unpriced again when that is removed', async () => {
    const { add, api, policyFor } = await startLedger();
    add({ model: 'local-20260101', direct: tokens({ output: 60_000 }) }, { sessionId: 's2' });
    await api.call(pricesApi.set, { model: 'local', price: PRICE });
    expect(await sessionOf(api)).toMatchObject({ calls: 1, unpricedCalls: 0, costUsd: 0.5, baselineUsd: 0.6 });
    expect((await api.call(overviewApi.get)).today.costUsd).toBe(1.5);
    expect(policyFor('s1', null).prices.own).toEqual({ local: PRICE });
    await api.call(pricesApi.set, { model: 'local', price: null });
    expect(await sessionOf(api)).toMatchObject({ calls: 1, unpricedCalls: 1, costUsd: 0 });
  });

  it('is named even where it only advised a listed model', async () => {
    const { add, api } = await startLedger();
    add({ extraUsage: [{ model: 'adviser', usage: tokens({ output: 100_000 }) }] });
    expect((await api.call(overviewApi.get)).unpricedModels).toEqual(['adviser']);
    await api.call(pricesApi.set, { model: 'adviser', price: PRICE });
    expect((await sessionOf(api)).costUsd).toBe(2);
  });

  it.each(['__proto__', 'constructor'])('may be called %s', async (model) => {
    const { add, api } = await startLedger();
    add({ model });
    expect((await sessionOf(api)).unpricedCalls).toBe(1);
    await api.call(pricesApi.set, { model, price: PRICE });
    expect((await sessionOf(api)).costUsd).toBe(0.5);
  });

  it('has repricing that was cut short finished by the next service', async () => {
    const first = await startLedger();
    first.add({ model: 'local' });
    first.store.write((db) => setOwnPrice(db, 'local', PRICE));
    first.stop();
    const { api } = await startLedger({ dataDir: first.dataDir });
    await expect.poll(async () => (await sessionOf(api)).costUsd).toBe(0.5);
  });

  it('is priced once a later release lists it', async () => {
    const first = await startLedger();
    first.add({ model: 'not-yet-listed' });
    for (const table of ['calls', 'sums', 'billed_models']) {
      first.store.write((db) => db.prepare(`UPDATE ${table} SET model = 'claude-opus-5-6'`).run());
    }
    first.stop();
    const { api } = await startLedger({ dataDir: first.dataDir });
    await expect.poll(async () => (await sessionOf(api)).costUsd).toBe(1);
  });
});

describe('a session', () => {
  it("draws its bars from the main thread's last answered turn, whatever else has called since", async () => {
    const { add, api } = await startLedger();
    const turn = aCall({ usage: tokens({ cacheRead: 30_000 }), direct: tokens({ cacheRead: 90_000 }) });
    add(
      { kind: 'side', model: 'claude-haiku-4-5', project: null, firstPrompt: 'Write a title' },
      { ...turn, estimates: { ...turn.estimates, restore: tokens({ cacheWrite1h: 100_000 }) } },
      { conversationId: 'a1', agentType: 'Explore', firstPrompt: 'Look around', project: '/code/shop/tree' },
      { kind: 'side', model: 'claude-haiku-4-5' },
      { status: 529, usage: tokens({}) },
    );
    const { session, conversations } = await api.call(sessionsApi.get, { sessionId: 's1' });
    expect(session).toMatchObject({
      project: '/code/shop',
      firstPrompt: 'Fix the checkout',
      model: 'claude-opus-5-6',
      calls: 5,
      contextTokens: 30_000,
      baselineContextTokens: 90_000,
      restoreUsd: 0.8,
    });
    expect(conversations).toMatchObject([
      { id: 'main', calls: 4, model: 'claude-opus-5-6' },
      { id: 'a1', agentType: 'Explore', firstPrompt: 'Look around', calls: 1, costUsd: 1 },
    ]);
  });

  it('gives back its calls as they were recorded, page by page', async () => {
    const { add, api } = await startLedger();
    const decision = { action: 'cut', reason: 'cold-cache', detail: 'The cache had expired.' };
    const cut = aCall({ decision, refetch: true, compressedByRule: { escapes: 12 }, priceFactor: 2 });
    add({}, {}, cut);
    const page = await api.call(sessionsApi.calls, { sessionId: 's1', limit: 2 });
    const rest = await api.call(sessionsApi.calls, { sessionId: 's1', after: page.calls[1].id, limit: 1 });
    const { id: _id, costs, ...stored } = rest.calls[0];
    expect([page.more, rest.more, costs.costUsd]).toEqual([true, false, 2]);
    expect(cut).toMatchObject(stored);
    expect(await sessionOf(api)).toMatchObject({ checkpoints: 1, refetches: 1, decision });
  });

  it('is live for an hour, and keeps its place in the list while others call', async () => {
    let now = Date.now();
    const { add, api } = await startLedger({ clock: () => now });
    const live = async () => (await api.call(overviewApi.get)).live.map(({ id }) => id);
    add({ sessionId: 'older', at: now - 1000 }, { sessionId: 'newer', at: now });
    now += HOUR / 2;
    add({ sessionId: 'older', at: now });
    expect(await live()).toEqual(['newer', 'older']);
    now += HOUR / 2;
    expect(await live()).toEqual(['older']);
  });

  it('stays live when the clock is set back a day', async () => {
    const { add, api } = await startLedger();
    add({ at: Date.now() + DAY }, { at: Date.now() });
    expect((await api.call(overviewApi.get)).live).toHaveLength(1);
  });

  it('is found by text that would be a wildcard or a quote in SQL', async () => {
    const { add, api } = await startLedger();
    add({ firstPrompt: "Raise it 100% in O'Brien's shop" }, { sessionId: 's2', firstPrompt: 'Größe der ÄPFEL' });
    const found = async (search) => (await api.call(sessionsApi.list, { search })).sessions.map(({ id }) => id);
    expect(await found('%')).toEqual(['s1']);
    expect(await found("o'brien")).toEqual(['s1']);
    expect(await found('äpfel')).toEqual(['s2']);
    expect(await found('_')).toEqual([]);
    expect(await api.call(sessionsApi.list, { limit: 1 })).toMatchObject({ total: 2, sessions: { length: 1 } });
  });
});

describe('history', () => {
  it('splits days at local midnight, also on the day that the clocks change', async () => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    const times = ['2026-11-01T06:59:59Z', '2026-11-01T07:00:00Z', '2026-11-02T07:59:59Z', '2026-11-02T08:00:00Z'];
    const { add, api } = await startLedger({ clock: () => Date.parse(times[2]) });
    add(...times.map((time) => ({ at: Date.parse(time) })));
    const { rows } = await api.call(historyApi.get, { by: 'day' });
    expect(rows.map(({ key, calls }) => `${key} ${calls}`)).toEqual(['2026-10-31 1', '2026-11-01 2', '2026-11-02 1']);
    expect(await api.call(overviewApi.get)).toMatchObject({ day: '2026-11-01', today: { calls: 2 } });
  });

  it('groups by project and by model, dearest first, within the days asked for', async () => {
    const at = new Date(2026, 4, 10, 12).getTime();
    const { add, api } = await startLedger();
    const other = { sessionId: 's2', project: null, model: 'claude-opus-5' };
    add({ at }, { ...other, at }, { at: at + DAY }, { at: at - DAY });
    const costs = async (query) => (await api.call(historyApi.get, query)).rows.map((row) => [row.key, row.costUsd]);
    const oneDay = { from: '2026-05-10', to: '2026-05-10' };
    expect((await costs({ by: 'project' })).flat()).toEqual(['/code/shop', 3, '', 1.25]);
    expect((await costs({ by: 'model', ...oneDay })).flat()).toEqual(['claude-opus-5', 1.25, 'claude-opus-5-6', 1]);
    expect((await api.call(historyApi.get, { by: 'day', project: '/code/shop', ...oneDay })).totals.costUsd).toBe(1);
  });
});

describe('incidents', () => {
  it('count a repeated fault as one, until it is dismissed', async () => {
    const { report, api } = await startLedger();
    const fault = { kind: 'limit', sessionId: null, message: 'The request is too large.' };
    for (const at of [1, 2, 3]) report({ ...fault, at });
    expect((await api.call(overviewApi.get)).incidents).toMatchObject([{ at: 3, count: 3 }]);
    await api.call(incidentsApi.dismiss, {});
    expect((await api.call(overviewApi.get)).incidents).toEqual([]);
    report({ ...fault, at: 4 });
    expect(await api.call(incidentsApi.list)).toMatchObject([{ count: 1 }, { count: 3, dismissed: true }]);
  });

  it('show a locked database as trouble, and the calls made meanwhile once it is free', async () => {
    const { add, api, dataDir, store } = await startLedger();
    const other = connect(dataPaths(dataDir).database);
    other.prepare('BEGIN IMMEDIATE').run();
    add({}, {});
    expect((await api.call(overviewApi.status)).trouble).toContain('locked');
    await expect(api.call(settingsApi.update, { paused: true })).rejects.toMatchObject({ status: 503 });
    other.close();
    store.check();
    expect(await api.call(overviewApi.get)).toMatchObject({ status: { trouble: null }, today: { calls: 2 } });
  });

  it('tell of a call that could not be recorded, which leaves the totals whole', async () => {
    const { add, api } = await startLedger();
    add({}, { usage: tokens({ output: Number.NaN }) }, {});
    expect(await api.call(overviewApi.get)).toMatchObject({
      today: { calls: 2, costUsd: 2 },
      incidents: [{ kind: 'internal-error', sessionId: 's1' }],
    });
  });

  it('keep the cost of a call whose estimate is not a number, and claim no saving for it', async () => {
    const { add, api } = await startLedger();
    add({ direct: tokens({ cacheRead: Number.NaN }) }, { direct: tokens({ cacheRead: Infinity }) });
    expect(await sessionOf(api)).toMatchObject({ calls: 2, costUsd: 2, savedUsd: 0 });
    expect((await api.call(overviewApi.get)).incidents).toMatchObject([{ kind: 'internal-error', count: 2 }]);
  });
});
