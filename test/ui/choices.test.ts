import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { pricesApi, projectsApi, settingsApi } from '../../shared/api/settings.ts';
import { expectText, startApp } from './harness.ts';

test.each([
  ['its own', (api, sessionId) => api.call(sessionsApi.choose, { sessionId, strategy: 'project' }), 'Project'],
  [
    'its project’s',
    (api) => api.call(projectsApi.choose, { project: '/work/app', strategy: 'project' }),
    'As project (Project)',
  ],
])('switching projection off and on gives a session %s strategy back', async (_, choose, words) => {
  const app = await startApp();
  const { sessionId } = await app.session('One');
  await choose(app.api, sessionId);
  const before = (await app.api.call(sessionsApi.get, { sessionId })).session.choice;
  const page = await app.open('/popover');
  const projection = page.getByRole('switch', { name: /projection/ });
  for (const isOn of [false, true]) {
    await projection.click();
    await expect.poll(() => projection.isChecked()).toBe(isOn);
  }
  await expectText(page.getByRole('combobox').locator('option:checked')).toBe(words);
  expect((await app.api.call(sessionsApi.get, { sessionId })).session.choice).toEqual(before);
});

test('two sessions in one folder have switches with different names', async () => {
  const app = await startApp();
  await Promise.all([app.session('Same'), app.session('Same')]);
  const switches = (await app.open('/popover')).getByRole('switch', { name: /projection/ });
  await expect.poll(() => switches.count()).toBe(2);
  expect(await switches.first().ariaSnapshot()).not.toBe(await switches.last().ariaSnapshot());
});

test('a deleted session that is still open stays off, and its first prompt is not stored again', async () => {
  const app = await startApp();
  const client = await app.session('A private prompt');
  await app.api.call(sessionsApi.choose, { sessionId: client.sessionId, strategy: 'off' });
  const page = await app.open(`/session/${client.sessionId}`);
  await page.getByRole('button', { name: 'Delete…' }).click();
  await expectText(page.getByRole('dialog')).toContain('with the strategy that you chose');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No sessions yet').waitFor();
  await client.prompt('More');
  expect((await app.api.call(sessionsApi.list, {})).sessions).toMatchObject([
    { firstPrompt: null, inForce: { strategy: 'off' } },
  ]);
});

test('saving a price keeps its second tier, and a bad one is refused in plain words', async () => {
  const app = await startApp();
  const page = await app.open('/settings/prices');
  await page
    .getByRole('row', { name: /haiku.5.5/i })
    .getByRole('button')
    .click();
  const input = page.getByRole('textbox', { name: 'Input' });
  await input.fill('99999999');
  await page.keyboard.press('Enter');
  await expectText(page.getByRole('alert')).toMatch(/^Input: Give at most/);
  await input.fill('0.2');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  const { models } = await app.api.call(pricesApi.list);
  expect(models.find(({ model }) => model === 'claude-haiku-5-5')).toMatchObject({
    source: 'own',
    longPrompt: { above: expect.any(Number) },
  });
});

test('a damaged database says what became of the settings', async () => {
  const app = await startApp();
  await app.api.call(settingsApi.update, { level: 'careful' });
  await app.service.close(0);
  writeFileSync(dataPaths(app.service.dataDir).database, 'not a database'.repeat(1000));
  await app.startAgain();
  await expectText((await app.open('/incidents')).getByRole('main')).toMatch(/damaged.*settings/s);
});

test('a short time for figures says that it takes the content too', async () => {
  const page = await (await startApp()).open('/settings/data');
  await page.getByRole('combobox', { name: 'Keep figures' }).selectOption('For 1 day');
  await expectText(page.getByRole('dialog')).toContain('also where you keep that for longer');
  await page.getByRole('button', { name: 'Shorten' }).click();
  await page.getByText('It goes sooner, with the figures').waitFor();
});

test('the upstream field refuses Plateau’s own address, and says when a flag outranks it', async () => {
  const app = await startApp();
  const page = await app.open('/settings/connection');
  await page.getByText('was started with --upstream').waitFor();
  await page.getByRole('textbox', { name: 'Upstream' }).fill(app.service.proxyUrl.replace('127.0.0.1', 'localhost'));
  await page.keyboard.press('Enter');
  await expectText(page.getByRole('alert')).toMatch(/Plateau.s own/);
  expect((await app.api.call(settingsApi.get)).upstream).toBeNull();
});

test('a project’s row stays in its place while it is edited', async () => {
  const app = await startApp();
  for (const project of ['/work/a', '/work/b', '/work/c']) await app.session('One', [], { project });
  const page = await app.open('/settings');
  const menus = page.getByRole('region', { name: 'Projects' }).getByRole('combobox');
  const order = () => menus.evaluateAll((all) => all.map((menu) => menu.getAttribute('aria-label')));
  await expect.poll(() => menus.count()).toBe(6);
  const before = await order();
  await menus.nth(4).selectOption('Off');
  await expect.poll(() => menus.nth(4).inputValue()).toBe('off');
  expect(await order()).toEqual(before);
});
