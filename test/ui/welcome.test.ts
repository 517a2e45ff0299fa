import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../../electron/analysis/analyze.ts';
import { readMethods } from '../../electron/analysis/use/method.ts';
import { readOnce } from '../../electron/store/reader.ts';
import { analysisApi, USUAL_STRATEGIES } from '../../shared/api/analysis.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { formatUsd } from '../../shared/format.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { TranscriptWriter } from '../support/transcripts.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

/** With no pause, so that the mod, which waits for the cache to expire, saves less than the proxy. */
const transcript = (sessionId) =>
  new TranscriptWriter({ sessionId }).prompt('Survey', 40, 200).prompt('Go on', 30).prompt('Finish', 30).text();
const CODEX_WITH_KEY = { 'config.toml': 'model = "gpt"\n', 'auth.json': '{"OPENAI_API_KEY":"dummy"}' };

async function startWith({ claude = { 'settings.json': '{}' }, codex }) {
  const app = await startApp();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, claude);
  if (codex) writeFiles(join(app.env.HOME, '.codex'), codex);
  const states = async () => (await app.api.call(connectionApi.clients)).map(({ status }) => status.state);
  return { ...app, states };
}

test('the first run works out the user’s own figure unasked, for the way in that is chosen', async () => {
  const app = await startWith({
    claude: { 'projects/shop/a.jsonl': transcript('a'), 'projects/shop/b.jsonl': transcript('b') },
  });
  const page = await app.open();
  const figure = page.getByRole('region', { name: 'On your past sessions' });
  await figure.getByRole('link', { name: 'See the details' }).waitFor();
  const { saved, savedViaMod } = (await app.api.call(analysisApi.status)).report.analysis.total.amounts;
  expect(saved.auto).toBeGreaterThan(savedViaMod + 0.02);
  await expectText(figure).toContain(
    `${formatUsd(saved.auto)} would have been savedOn 2 Claude Code sessions, through the proxy`,
  );
  await page.getByRole('radiogroup').getByText('Mod').click();
  await expectText(figure).toContain(
    `${formatUsd(savedViaMod)} would have been savedOn 2 Claude Code sessions, through the mod`,
  );
  expect(await accessibilityFaults(page)).toEqual([]);

  // A report that was deleted is made again only when asked for.
  await page.getByRole('link', { name: 'Not now' }).click();
  await app.api.call(dataApi.deleteAll, { confirm: true });
  await (await app.open('/welcome')).getByRole('button', { name: 'Work it out' }).waitFor();
  expect((await app.api.call(analysisApi.status)).run.state).toBe('idle');
});

test('the figure shows while the other transcripts are still being read', async () => {
  const app = await startWith({
    claude: { 'projects/shop/a.jsonl': transcript('a'), 'projects/shop/b.jsonl': transcript('b') },
  });
  const steps = [];
  const methods = await readOnce(throwawayFolder(), (db) => readMethods(db, USUAL_STRATEGIES, () => 'list'));
  await analyze([app.env.CLAUDE_CONFIG_DIR], methods, { onProgress: (progress) => steps.push(progress) });
  // A real run passes its middle too quickly to be caught there, so the page is given that step again.
  const progress = steps.find(({ files }) => files === 1);
  const page = await app.open('/live');
  await page.route('**/analysis.status', (route) =>
    route.fulfill({ json: { folder: '/', run: { state: 'running', progress }, report: null } }),
  );
  await page.getByRole('link', { name: 'Connect…' }).first().click();
  await expectText(page.getByRole('region', { name: 'On your past sessions' })).toMatch(
    /\$\d\.\d\d would have been savedOn 1 Claude Code session,.*So far: 1 of 2 files/,
  );
});

test('a user with no past sessions is told so, and meets no client that they do not have', async () => {
  const page = await (await startWith({})).open();
  await page.getByText('There is no figure to show yet').waitFor();
  await page.getByRole('button', { name: 'Connect Claude Code', exact: true }).waitFor();
  expect(await page.getByRole('region', { name: 'Codex' }).count()).toBe(0);
});

test('both clients are found with their logins, and one click connects each in the way that suits it', async () => {
  const app = await startWith({ claude: { '.claude.json': '{"oauthAccount": {}}' }, codex: CODEX_WITH_KEY });
  const page = await app.open();
  await expectText(page.getByRole('region', { name: 'Claude Code' })).toMatch(/signed in to a plan.*ModProxy/);
  await expectText(page.getByRole('region', { name: 'Codex' })).toMatch(/with an API key.*trust a hook/);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('button', { name: 'Connect Claude Code and Codex' }).click();
  await page.getByText('Start claude or codex').waitFor();
  expect(await app.states()).toEqual(['connected', 'connected']);
  expect(readFileSync(join(app.env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8')).toContain('plateau-mod');
});

test('a client that is left out stays untouched, and is offered alone later', async () => {
  const app = await startWith({ codex: CODEX_WITH_KEY });
  const page = await app.open();
  await page.getByRole('switch', { name: 'Include Codex' }).click();
  await page.getByRole('button', { name: 'Connect Claude Code', exact: true }).click();
  await page.getByText('Start claude in').waitFor();
  expect(existsSync(join(app.env.HOME, '.codex', 'hooks.json'))).toBe(false);

  const later = await app.open('/welcome');
  await later.getByText('Claude Code is connected.').waitFor();
  await later.getByRole('button', { name: 'Connect Codex' }).click();
  await expect.poll(app.states).toEqual(['connected', 'connected']);
});

test('one client’s unreadable settings are named, and do not keep the other from connecting', async () => {
  const app = await startWith({ claude: { 'settings.json': '{ broken' }, codex: CODEX_WITH_KEY });
  const page = await app.open();
  await page.getByRole('button', { name: 'Connect Claude Code and Codex' }).click();
  await page.getByText('Claude Code was not connected.').waitFor();
  await page.getByText('Codex is connected.').waitFor();
  expect(await app.states()).toEqual(['unreadable', 'connected']);
});
