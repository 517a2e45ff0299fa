import { afterEach, describe, expect, it } from 'vitest';
import { planIn as planInMod } from '../../electron/clients/claude/mod/meters.ts';
import { statusOf } from '../../electron/service/mod/status.ts';
import { historyApi } from '../../shared/api/history.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { planApi } from '../../shared/api/plan.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { aCall, DAY, HOUR, startLedger, tokens } from '../support/ledger.ts';
import { ON_PLAN, recordOnPlan, teachLimit } from '../support/plans.ts';
import { cleanUp } from '../support/service.ts';

afterEach(cleanUp);

const START = 1_800_000_000_000;

async function metered() {
  const clock = { now: START };
  const ledger = await startLedger({ clock: () => clock.now });
  const accounts = async () => (await ledger.api.call(overviewApi.get)).accounts;
  return {
    ...ledger,
    clock,
    accounts,
    reply: (account, windows, call = {}) => recordOnPlan(ledger, account, windows, { at: clock.now, ...call }),
    shown: async () => Object.fromEntries((await accounts())[0]?.meters.map((m) => [m.name, m.utilization]) ?? []),
    status: (sessionId) => statusOf(ledger.store, sessionId, clock.now),
  };
}

describe('meters', () => {
  it('are kept for each account, and a session shows its own', async () => {
    const { reply, status, accounts, api } = await metered();
    reply('work', { '5h': [0.71, START + HOUR] }, { project: '/code/work' });
    reply('home', { '5h': [0.04, START + HOUR] }, { project: '/code/home' });
    expect(status('work')).toMatch(/5-hour 71%$/);
    expect(status('home')).toMatch(/5-hour 4%$/);
    expect(await accounts()).toMatchObject([
      { name: 'Account 1', client: 'claude', project: '/code/work' },
      { name: 'Account 2', project: '/code/home' },
    ]);
    expect((await api.call(overviewApi.get)).meters).toMatchObject({ fiveHour: { utilization: 0.04 }, weekly: null });
  });

  it("take any window, and a model's own limit shows for that model or once it is running out", async () => {
    const { reply, status, shown } = await metered();
    const week = START + DAY;
    reply('a', { '7d_oi': [0.3, week], '7d': [0.2, week], '12h': [0.1, START + HOUR], odd: [0.5, week] });
    expect(Object.entries(await shown())).toEqual([
      ['12-hour', 0.1],
      ['weekly', 0.2],
      ['Fable weekly', 0.3],
    ]);
    expect(status('a')).not.toContain('Fable');
    reply('a', {}, { sessionId: 'fable', model: 'claude-fable-5-2' });
    expect(status('fable')).toContain('Fable weekly 30%');
    reply('a', { '7d_oi': [0.98, week] });
    expect(status('a')).toMatch(/Fable weekly 98%, full in 2 h/);
  });

  it('that were read before their account had a name stay its own, and no other account takes them', async () => {
    const { reply, accounts } = await metered();
    reply(undefined, { '7d': [0.3, START + DAY] }, { sessionId: 'unnamed' });
    reply('other', { '7d': [0.1, START + 2 * DAY] });
    for (const used of [0.31, 0.32]) reply('same', { '7d': [used, START + DAY] });
    expect((await accounts()).map(({ meters }) => meters[0].utilization)).toEqual([0.32, 0.1]);
  });

  it('outlast a reply that lacks their header, and end with their window', async () => {
    const { reply, shown, clock } = await metered();
    reply('a', { '5h': [0.42, START + HOUR], '7d': [0.07, START + DAY] });
    reply('a', { '5h': [0.43] });
    reply('a', {});
    expect(await shown()).toEqual({ '5-hour': 0.43, weekly: 0.07 });
    clock.now += HOUR + 1;
    expect(await shown()).toEqual({ weekly: 0.07 });
  });

  it('do not go back for a late reply, of this window or the last', async () => {
    const { reply, shown, clock } = await metered();
    for (const used of [0.5, 0.3, 0.49]) reply('a', { '5h': [used, START + HOUR] });
    expect(await shown()).toEqual({ '5-hour': 0.5 });
    clock.now += HOUR + 1000;
    reply('a', { '5h': [0.01, START + 6 * HOUR] });
    reply('a', { '5h': [0.9, START + HOUR] });
    expect(await shown()).toEqual({ '5-hour': 0.01 });
  });

  it('follow an upgrade in mid-window, once the lower readings have lasted', async () => {
    const { reply, shown, clock } = await metered();
    reply('a', { '7d': [0.96, START + DAY] });
    clock.now += HOUR;
    reply('a', { '7d': [0.24, START + DAY] });
    expect(await shown()).toEqual({ weekly: 0.96 });
    clock.now += HOUR / 4;
    reply('a', { '7d': [0.25, START + DAY] });
    expect(await shown()).toEqual({ weekly: 0.25 });
  });

  it.each(['', 'full', '-1', '1e999', 'NaN', '42', '99999'])('ignore a utilization of "%s"', async (absurd) => {
    const { reply, shown } = await metered();
    reply('a', { '5h': [0.2, START + HOUR] });
    reply('a', { '5h': [absurd, START + HOUR], '7d': [absurd, START + DAY] });
    expect(await shown()).toEqual({ '5-hour': 0.2 });
  });

  it('show no reset that lies beyond the length of the window', async () => {
    const { reply, accounts } = await metered();
    reply('a', { '5h': [0.2, START + 400 * DAY] });
    expect((await accounts())[0].meters).toMatchObject([{ utilization: 0.2, resetsAt: null }]);
  });

  it("reach the mod by the same ids, and one model's full limit is no extra usage", () => {
    const rateLimits = [
      { kind: 'five_hour', percentUsed: 20 },
      { kind: 'seven_day_opus', percentUsed: 100 },
    ];
    expect(planInMod({ rateLimits })).toMatchObject({
      meters: [{ id: 'fiveHour', utilization: 0.2 }, { name: 'Opus weekly' }],
      isExtraUsage: false,
    });
  });

  it('go with all other data', async () => {
    const { reply, accounts, api } = await metered();
    reply('a', { '5h': [0.2, START + HOUR] });
    await api.call(dataApi.deleteAll, { confirm: true });
    expect(await accounts()).toEqual([]);
  });
});

describe('what is using a limit', () => {
  it("covers this account, this window, the limit's own models, and no extra usage", async () => {
    const { reply, api, accounts, clock, record } = await metered();
    const week = START + DAY;
    reply('a', { '5h': [0.5, START + HOUR] }, { sessionId: 'earlier' });
    clock.now += 2 * HOUR;
    const windows = { '5h': [0.1, clock.now + 5 * HOUR], '7d': [0.2, week], '7d_oi': [0.1, week] };
    reply('a', windows, { sessionId: 'opus' });
    reply('a', windows, { sessionId: 'fable', model: 'claude-fable-5-2' });
    reply('a', windows, { sessionId: 'extra', currency: 'list' });
    // A call that names no account belongs to its session's.
    record(aCall({ ...ON_PLAN, at: clock.now, sessionId: 'opus', conversationId: 'agent' }));
    reply('b', windows);
    const [{ id: account }] = await accounts();
    const users = async (meter) =>
      (await api.call(planApi.users, { account, meter })).map((user) => user.sessionId).sort();
    expect(await users('fiveHour')).toEqual(['fable', 'opus', 'opus']);
    expect(await users('weekly')).toEqual(['earlier', 'fable', 'opus', 'opus']);
    expect(await users('weekly-fable')).toEqual(['fable']);
    clock.now += 5 * HOUR;
    expect(await users('fiveHour')).toEqual([]);
    await expect(api.call(planApi.users, { account: 'nobody', meter: 'weekly' })).rejects.toThrow('No account');
  });
});

describe('a report', () => {
  it("gives each call in points of its own account's limit, whichever was used last", async () => {
    const ledger = await metered();
    const { api, reply, clock } = ledger;
    teachLimit(ledger, clock, 'small', 10);
    teachLimit(ledger, clock, 'large', 100);
    reply('small', {}, { project: '/both', direct: tokens({ output: 100_000 }) });
    reply('large', {}, { project: '/both' });
    const pointsOf = ({ plan }) => plan.limits.flatMap(({ usedPoints, savedPoints }) => [usedPoints, savedPoints]);
    const close = (...figures) => figures.map((figure) => expect.closeTo(figure));
    expect(pointsOf((await api.call(sessionsApi.get, { sessionId: 'small' })).session)).toEqual(
      close(10, 10, 2.5, 2.5),
    );
    const both = async () => (await api.call(historyApi.get, { by: 'day', project: '/both' })).totals;
    expect(pointsOf(await both())).toEqual(close(11, 10, 2.75, 2.5));
    expect((await both()).savedShare).toBeCloseTo(10 / 21);

    reply('unlearnt', {}, { project: '/both' });
    expect((await both()).plan).toMatchObject({ use: expect.closeTo(3), limits: [] });
  });

  it('learns from the week where an account has no shorter meter', async () => {
    const { reply, api, clock } = await metered();
    for (let week = 0; week < 2; week++, clock.now += 7 * DAY)
      for (const used of [0, 0.1, 0.2])
        reply('a', { '7d': [used, clock.now + 7 * DAY], '5h_opus': [used, clock.now + HOUR] });
    expect((await api.call(planApi.estimate)).limits).toEqual([
      { id: 'weekly', name: 'weekly', size: expect.closeTo(10) },
    ]);
  });

  it('keeps its calls and meters when what was learnt is reset', async () => {
    const ledger = await metered();
    teachLimit(ledger, ledger.clock, 'a', 10);
    expect(await ledger.api.call(planApi.reset)).toMatchObject({ limits: [], fiveHourLimit: null });
    ledger.reply('a', {});
    expect(await ledger.accounts()).toHaveLength(1);
    expect((await ledger.api.call(historyApi.get, { by: 'day' })).totals.plan.calls).toBe(5);
  });
});
