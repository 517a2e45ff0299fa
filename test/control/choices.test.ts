import { afterEach, describe, expect, it } from 'vitest';
import { chooseForProject, chooseForSession, setPin } from '../../electron/store/choices.ts';
import { updateSettings } from '../../electron/store/settings.ts';
import { withStore } from '../../electron/store/store.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { projectsApi, settingsApi } from '../../shared/api/settings.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { startLedger } from '../support/ledger.ts';
import { cleanUp } from '../support/service.ts';

afterEach(cleanUp);

describe('the strategy in force', () => {
  it('is the pause, then the session, the project, the flag and the default, and says which', async () => {
    const { add, api, policyFor } = await startLedger({ strategy: 'observe' });
    add({});
    const inForce = async () => {
      const { strategy, source } = (await api.call(overviewApi.get)).live[0].inForce;
      expect(policyFor('s1', null).strategy).toBe(strategy);
      return `${strategy} by ${source}`;
    };
    expect(await inForce()).toBe('observe by serve');
    await api.call(projectsApi.choose, { project: '/code/shop', strategy: 'compress' });
    expect(await inForce()).toBe('compress by project');
    await api.call(sessionsApi.choose, { sessionId: 's1', strategy: 'project' });
    expect(await inForce()).toBe('project by session');
    await api.call(settingsApi.update, { paused: true });
    expect(await inForce()).toBe('off by paused');
    await api.call(settingsApi.update, { paused: false });
    expect(await inForce()).toBe('project by session');
    await api.call(sessionsApi.choose, { sessionId: 's1', strategy: null });
    await api.call(projectsApi.choose, { project: '/code/shop/', strategy: null });
    expect(await inForce()).toBe('observe by serve');
    await api.call(settingsApi.update, { strategy: 'constant' });
    expect(await inForce()).toBe('constant by default');
  });

  it.each([
    ['pinnedFiles', (db) => setPin(db, 's1', '/a', true), ['/a']],
    ['ceiling', (db) => updateSettings(db, { ceiling: 80_000 }), 80_000],
    ['level', (db) => chooseForSession(db, 's1', { level: 'careful' }), 'careful'],
    ['strategy', (db) => chooseForProject(db, '/code', { strategy: 'off' }), 'off'],
  ])('follows a change of %s from the next call, whichever process makes it', async (field, change, value) => {
    for (const isOwn of [true, false]) {
      const { add, policyFor, store, dataDir } = await startLedger();
      add({});
      expect(policyFor('s1', null)[field]).not.toEqual(value);
      await (isOwn ? store.write(change) : withStore(dataDir, (other) => other.write(change)));
      expect(policyFor('s1', null)[field]).toEqual(value);
    }
  });

  it("does not keep a service's flag for the next one, and keeps the user's choices", async () => {
    const first = await startLedger({ strategy: 'off' });
    first.add({});
    await first.api.call(sessionsApi.choose, { sessionId: 's1', strategy: 'compress' });
    await first.api.call(sessionsApi.choose, { sessionId: 's1', level: 'careful' });
    await first.api.call(sessionsApi.pin, { sessionId: 's1', path: '/code/shop/a.ts', pinned: true });
    await first.api.call(settingsApi.update, { ceiling: 80_000, neverFold: ['WebFetch'] });
    first.stop();
    const { policyFor } = await startLedger({ dataDir: first.dataDir });
    expect(policyFor('s1', null)).toMatchObject({
      strategy: 'compress',
      level: 'careful',
      pinnedFiles: ['/code/shop/a.ts'],
    });
    expect(policyFor('s2', null)).toMatchObject({
      strategy: 'auto',
      ceiling: 80_000,
      neverFold: ['WebFetch'],
      pinnedFiles: [],
    });
  });

  it("follows the innermost project from a session's first call, and not a folder with a like name", async () => {
    const { api, policyFor } = await startLedger();
    await api.call(projectsApi.choose, { project: '/code', strategy: 'observe', level: 'careful' });
    await api.call(projectsApi.choose, { project: '/code/shop', strategy: 'off' });
    expect(policyFor('new', '/code/shop/api')).toMatchObject({ strategy: 'off', level: 'careful' });
    expect(policyFor('new', '/code/shopping').strategy).toBe('observe');
    expect(policyFor('new', '/codex').strategy).toBe('auto');
    expect(await api.call(projectsApi.list)).toMatchObject([
      { project: '/code', sessions: 0, choice: { strategy: 'observe', level: 'careful' } },
      { project: '/code/shop', sessions: 0, choice: { strategy: 'off', level: null } },
    ]);
  });

  it('stays with the folder that the session started in', async () => {
    const { add, api, policyFor } = await startLedger();
    add({});
    await api.call(projectsApi.choose, { project: '/code/shop', strategy: 'off' });
    expect(policyFor('s1', '/tmp/elsewhere').strategy).toBe('off');
  });

  it('stays as it was while the choices cannot be read, and leaves a new session alone', async () => {
    const { api, policyFor, store } = await startLedger();
    await api.call(settingsApi.update, { strategy: 'project' });
    policyFor('s1', null);
    store.close();
    expect([policyFor('s1', null).strategy, policyFor('s2', null).strategy]).toEqual(['project', 'off']);
  });
});

describe('settings', () => {
  it.each([
    [{ ceiling: 5 }, 'ceiling'],
    [{ retentionDays: 0 }, 'retentionDays'],
    [{ strategy: 'fastest' }, 'strategy'],
    [{ upstream: 'file:///etc' }, 'http://'],
    [{ upstream: 'https://me:secret@gateway.test' }, 'no user name'],
    [{ upstream: 'https:me:secret@gateway.test' }, 'upstream'],
    [{ upstream: 'https://gateway.test/?key=secret' }, 'query'],
    [{ celing: 50_000 }, 'celing'],
  ])('refuse %j, name the cause, and change nothing', async (change, cause) => {
    const { api } = await startLedger();
    const refusal = await api.call(settingsApi.update, { paused: true, ...change }).catch((error) => error);
    expect(refusal).toMatchObject({ status: 400, message: expect.stringContaining(cause) });
    expect(refusal.message).not.toContain('secret');
    expect(await api.call(settingsApi.get)).toEqual(DEFAULT_SETTINGS);
  });

  it('fall back on the default for a stored value that this release does not know', async () => {
    const { api, store } = await startLedger();
    const stored = `('strategy', '"telepathy"'), ('colour', '1'), ('ceiling', 'not json'), ('paused', 'true')`;
    store.write((db) => db.prepare(`INSERT INTO settings VALUES ${stored}`).run());
    expect(await api.call(settingsApi.get)).toEqual({ ...DEFAULT_SETTINGS, paused: true });
  });

  it('refuse a choice or a pin for a session that does not exist', async () => {
    const { api } = await startLedger();
    const unknown = { status: 404 };
    await expect(api.call(sessionsApi.choose, { sessionId: 'x', strategy: 'off' })).rejects.toMatchObject(unknown);
    await expect(api.call(sessionsApi.pin, { sessionId: 'x', path: '/a', pinned: true })).rejects.toMatchObject(
      unknown,
    );
  });
});
