import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectionApi } from '../../shared/api/connection.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { writeFiles } from '../support/folders.ts';
import { plateau } from '../support/service.ts';
import { expectText, startApp } from './harness.ts';

const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

async function startWithSettings(text: string) {
  const app = await startApp();
  const folder = app.env.CLAUDE_CONFIG_DIR!;
  const file = join(folder, 'settings.json');
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, text);
  return { ...app, stored: () => readFileSync(file, 'utf8') };
}

test('first run explains, connects on one click, and confirms the first call; disconnecting undoes it', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  const page = await app.open();

  await expectText(page.locator('details', { hasText: 'What connecting changes' })).toContain(app.service.proxyUrl);
  await expectText(page.getByRole('list', { name: 'Good to know' })).toMatch(/Remote Control.*plan credentials/);
  expect(app.stored()).toBe(OWN_SETTINGS);

  await page.getByRole('checkbox', { name: 'status line' }).uncheck();
  expect(await page.getByRole('main').textContent()).not.toContain('statusLine');
  await page.getByRole('button', { name: 'Connect Claude Code' }).click();
  await page.getByText('Waiting for the first call').waitFor();
  expect(JSON.parse(app.stored()).env.ANTHROPIC_BASE_URL).toBe(app.service.proxyUrl);
  expect(app.stored()).not.toContain('statusLine');
  await app.session('One');
  await page.getByText('The first call has arrived').waitFor();
  await expect.poll(() => app.api.call(settingsApi.get)).toMatchObject({ onboarded: true });

  await page.getByRole('link', { name: 'Show live sessions' }).click();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Connection' }).click();
  await page.getByRole('button', { name: 'Disconnect' }).click();
  await page.getByText('exactly as it was').waitFor();
  expect(app.stored()).toBe(OWN_SETTINGS);
});

test('the welcome compares the two ways in, and changing from one to the other is one step', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  await app.api.call(connectionApi.connect);
  const page = await app.open('/welcome');
  await page.goto(`${page.url()}&via=mod`);
  await page.getByText('The two ways compared').click();
  await expectText(page.getByRole('table')).toMatch(/Proxy.*Mod.*Remote Control/s);
  await page.getByRole('button', { name: 'Connect Claude Code' }).click();
  await page.getByText('Waiting for the first call').waitFor();
  expect(app.stored()).toContain('plateau-mod');
  expect(app.stored()).not.toContain('BASE_URL');
  await app.api.call(connectionApi.disconnect);
  expect(app.stored()).toBe(OWN_SETTINGS);
});

test('a plan is offered the mod first, and Settings then says what only the proxy does', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  writeFileSync(join(app.env.CLAUDE_CONFIG_DIR!, '.claude.json'), '{"oauthAccount": {}}');
  const page = await app.open('/welcome');
  await expectText(page.locator('details', { hasText: 'What connecting changes' })).toContain('plateau-mod');
  await page.getByRole('button', { name: 'Connect Claude Code' }).click();
  await page.getByText('Waiting for the first call').waitFor();
  await expectText((await app.open('/settings')).getByRole('main')).toMatch(/Only the proxy can do this/);

  const settings = await app.open('/settings/connection');
  await expectText(settings.getByRole('main')).toContain('The mod forwards nothing');
  await settings.getByRole('button', { name: 'Run checks' }).click();
  await settings.getByText("loads Plateau's mod").waitFor();
  await settings.getByRole('button', { name: 'Disconnect' }).click();
  await settings.getByText("loads Plateau's mod").waitFor({ state: 'detached' });
});

test('changing ways says what becomes of open sessions, and remembers a declined status line', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  await app.api.call(connectionApi.connect, { statusLine: false });
  const sessions = join(app.env.CLAUDE_CONFIG_DIR!, 'sessions');
  writeFiles(sessions, { [`${process.pid}.json`]: '{}' });
  const page = await app.open('/settings/connection');
  await page.getByRole('link', { name: 'Use the mod…' }).click();
  await expectText(page.getByRole('main')).toMatch(/1 session open.*leaves the proxy/);

  rmSync(sessions, { recursive: true });
  await app.api.call(connectionApi.connect, { via: 'mod' });
  const back = await app.open('/settings/connection');
  await back.getByRole('link', { name: 'Use the proxy…' }).click();
  expect(await back.getByRole('checkbox', { name: 'status line' }).isChecked()).toBe(false);
});

test('a first call that fails is not confirmed, and connecting from a terminal shows at once', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  const page = await app.open('/welcome');
  await page.getByRole('button', { name: 'Connect Claude Code' }).waitFor();
  const { dataDir, port } = app.service;
  await plateau(['connect', '--yes', '--data-dir', dataDir, '--port', `${port}`], { env: app.env });
  await page.getByText('Waiting for the first call').waitFor();

  app.mock.inject({ kind: 'status', status: 401 });
  await expect(app.session('One')).rejects.toThrow();
  await expectText(page.getByRole('main')).toContain('refused your key (401)');
  expect(await page.getByText('The first call has arrived').count()).toBe(0);
});

test('a malformed settings file is named and left alone, and the doctor gives a fix', async () => {
  const broken = '{\n  "model": opus\n}';
  const app = await startWithSettings(broken);
  const page = await app.open('/welcome');
  await page.getByRole('button', { name: 'Connect Claude Code' }).click();
  await expectText(page.getByRole('alert')).toMatch(/settings\.json.*line 2/s);
  expect(app.stored()).toBe(broken);

  const settings = await app.open('/settings/connection');
  await settings.getByRole('button', { name: 'Run checks' }).click();
  const { checks } = await app.api.call(connectionApi.doctor);
  const { finding, fix } = checks.find(({ id }) => id === 'settings')!;
  await expectText(settings.getByRole('main')).toContain(`${finding}Fix: ${fix}Failed`.replaceAll('`', ''));
});

test('uninstalling restores the settings, removes the data and says so', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  await app.api.call(connectionApi.connect);
  const page = await app.open('/settings/connection');
  await page.getByRole('button', { name: 'Uninstall…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Uninstall' }).click();
  await page.getByText('Plateau is uninstalled').waitFor();
  expect(app.stored()).toBe(OWN_SETTINGS);
  await expect.poll(() => existsSync(app.service.dataDir)).toBe(false);
});

test('disconnecting after the user’s own edit says that the edit is kept, and not that the file is as it was', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  await app.api.call(connectionApi.connect);
  writeFileSync(join(app.env.CLAUDE_CONFIG_DIR!, 'settings.json'), app.stored().replace('opus', 'sonnet'));
  // Connecting again must not take the edited file for the one from before.
  await app.api.call(connectionApi.connect, { via: 'mod' });
  const page = await app.open('/settings/connection');
  await page.getByRole('button', { name: 'Disconnect' }).click();
  await page.getByText('What was changed there since is kept').waitFor();
  expect(app.stored()).toBe(OWN_SETTINGS.replace('opus', 'sonnet'));
});

test('Settings shows Codex once it is found, and disconnects it alone', async () => {
  const app = await startWithSettings(OWN_SETTINGS);
  const page = await app.open('/settings/connection');
  await page.getByRole('region', { name: 'Claude Code' }).waitFor();
  expect(await page.getByRole('main').textContent()).not.toContain('Codex');

  const own = 'openai_base_url = "http://127.0.0.1:9/team"\n';
  writeFiles(app.env.HOME!, { '.codex/config.toml': own });
  await app.api.call(connectionApi.connect);
  await app.api.call(connectionApi.connect, { client: 'codex' });
  const codex = page.getByRole('region', { name: 'Codex' });
  await expectText(codex).toMatch(/Connected.*go on to http:\/\/127\.0\.0\.1:9\/team/);
  await codex.getByRole('button', { name: 'Disconnect' }).click();

  await codex.getByText('exactly as it was').waitFor();
  expect(readFileSync(join(app.env.HOME!, '.codex/config.toml'), 'utf8')).toBe(own);
  expect(app.stored()).toContain('BASE_URL');
});
