import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createClient } from '../../shared/api/client.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { formatTokens, formatUsd } from '../../shared/format.ts';
import { mockApi } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { cleanUp } from '../support/service.ts';
import { openApp } from './launch-app.ts';

afterEach(cleanUp);

async function appWithClient(system?: object) {
  const upstream = await mockApi({ port: await unsharedPort() });
  const app = await openApp({ upstream: upstream.url, system });
  const api = createClient({ url: app.service.controlUrl, token: app.service.token });
  const icon = async () => (await app.user.look()).tray;
  return { ...app, upstream, api, icon, client: new ScriptedClient({ url: app.service.proxyUrl }) };
}

describe('the icon', () => {
  it('works while a call runs, holds App Nap off only that long, and then shows the ledger’s figures', async () => {
    const { user, upstream, client, api, icon } = await appWithClient();
    const reply = Promise.withResolvers<void>();
    upstream.inject({ kind: 'stall', until: reply.promise });
    const turn = client.prompt('Hello');
    await expect.poll(user.look).toMatchObject({ tray: { image: 'workingTemplate.png' }, isAwake: true });
    reply.resolve();
    await turn;

    const { today, live } = await api.call(overviewApi.get);
    expect(today.costUsd).toBeGreaterThan(0);
    const toolTip = expect.stringContaining(`Today: ${formatUsd(today.costUsd)}`);
    await expect.poll(user.look).toMatchObject({
      tray: { image: 'idleTemplate.png', title: formatUsd(today.costUsd), toolTip },
      isAwake: false,
    });
    await user.choose('Context Size');
    await expect.poll(icon).toMatchObject({ title: formatTokens(live[0]!.contextTokens) });
  });

  it('shows trouble, with a silent notification that leads to the dashboard, when the upstream is down', async () => {
    const { user, upstream, client } = await appWithClient();
    await upstream.close();
    await expect(client.prompt('Hello')).rejects.toThrow();
    await expect.poll(user.look).toMatchObject({
      tray: { image: 'troubleTemplate.png' },
      notifications: [{ title: 'Plateau needs attention', silent: true }],
    });
    await user.clickNotification();
    expect((await user.look()).dashboard?.url).toContain('view=%2Flive');
  });

  it('does no work at all while nothing happens', async () => {
    const { user, client, icon } = await appWithClient();
    await client.prompt('Hello');
    await expect.poll(icon).toMatchObject({ image: 'idleTemplate.png', title: expect.stringContaining('$') });
    // Once the last call's connections have timed out, nothing is left to wake for.
    await expect.poll(async () => (await user.workWithin(5000)).work, { timeout: 60_000 }).toEqual([]);
  });
});

describe('the menu', () => {
  it('pauses every session, and resumes', async () => {
    const { user, api, icon } = await appWithClient();
    await user.choose('Pause Plateau');
    await expect.poll(icon).toMatchObject({ image: 'pausedTemplate.png' });
    expect((await api.call(settingsApi.get)).paused).toBe(true);
    expect(await user.menu()).toMatchObject({ 'Plateau is paused': null, 'Pause Plateau': true });
    await user.choose('Pause Plateau');
    await expect.poll(icon).toMatchObject({ image: 'idleTemplate.png' });
  });

  it('sets Launch at Login and puts the command on the PATH, and undoes both', async () => {
    const { user, home } = await appWithClient();
    await user.choose('Launch at Login');
    await user.choose('Install the “plateau” Command…');
    await expect
      .poll(() => user.menu())
      .toMatchObject({ 'Launch at Login': true, 'Remove the “plateau” Command…': null });
    expect(fs.readdirSync(path.join(home, 'bin'))).toEqual(['plateau']);

    await user.choose('Launch at Login');
    await user.choose('Remove the “plateau” Command…');
    await expect
      .poll(() => user.menu())
      .toMatchObject({ 'Launch at Login': false, 'Install the “plateau” Command…': null });
    expect(fs.readdirSync(path.join(home, 'bin'))).toEqual([]);
  });

  it.each([
    ['requires-approval', /box macOS needs your approval.*\nopen x-apple/, 'Launch at Login (Needs Approval)'],
    ['not-found', /box Launch at Login did not change: .*unsigned/, 'Launch at Login'],
  ])('says so when macOS answers %s to the login item', async (loginItemAnswer, said, label) => {
    const { user, did } = await appWithClient({ loginItemAnswer, presses: 'Open System Settings' });
    await user.choose('Launch at Login');
    await expect.poll(did).toMatch(said);
    expect((await user.menu())[label]).toBe(false);
  });

  it('offers neither when run from a checkout, and keeps paste working', async () => {
    const { user, did } = await appWithClient({ isPackaged: false });
    expect(Object.keys(await user.menu()).filter((label) => /Login|Command/.test(label))).toEqual([]);
    await expect.poll(did).toMatch(/^shortcuts .*editMenu/m);
  });
});
