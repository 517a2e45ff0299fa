import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { requestsOf, setHidden, settled, urlOf } from './browser.ts';
import { expectText, openPage, startApp } from './harness.ts';
import { longSession } from './traffic.ts';

test('with no screen named, the page starts at the live sessions', async () => {
  const app = await startApp();
  await app.session('Fix the totals');
  const page = await app.open();
  await page.getByRole('article', { name: 'Fix the totals' }).waitFor();
  expect(await page.getByRole('switch', { name: /projection/ }).isChecked()).toBe(true);
});

test('a wrong token shows no data and names the fix, and the right link then works in the same tab', async () => {
  const app = await startApp();
  await app.session('A private prompt');
  const page = await openPage({ ...app.service, token: 'wrong' });
  await expectText(page.getByRole('main')).toContain('plateau open');
  expect(await page.content()).not.toContain('A private prompt');
  await page.goto(urlOf(app.service));
  await page.getByText('A private prompt').waitFor();
});

test('while the service is away the figures stay under a warning, and the page catches up by itself', async () => {
  const app = await startApp();
  const client = await app.session('One');
  const page = await app.open('/popover');
  await expectText(page.getByRole('article')).toContain('1 call');

  await app.service.close(0);
  await page.getByText('Plateau is not answering').waitFor();
  const projection = page.getByRole('switch', { name: /projection/ });
  await projection.click();
  await expectText(page.getByRole('alert')).toContain('That did not work');
  expect(await projection.isChecked()).toBe(true);

  await app.startAgain();
  await client.prompt('Two');
  await expectText(page.getByRole('article')).toContain('2 calls');
  expect(await page.getByText('Plateau is not answering').count()).toBe(0);
});

test.each([
  ['Sessions', 'This could not be loaded', 'A first prompt'],
  ['History', 'This screen needs Plateau to be running', 'Tokens saved'],
])('%s, opened while the service is away, recovers when it returns', async (name, failure, content) => {
  const app = await startApp();
  await app.session('A first prompt');
  const page = await app.open();
  await page.getByRole('article').waitFor();
  await app.service.close(0);
  await page.getByText('Plateau is not answering').waitFor();
  await page.getByRole('link', { name }).click();
  await page.getByText(failure).waitFor();
  expect(await page.getByRole('main').textContent()).not.toMatch(/fetch|module|preload/i);

  await app.startAgain();
  await expectText(page.getByRole('main')).toContain(content);
  expect(await page.getByText(failure).count()).toBe(0);
});

test('a page shows that it is loading, then why it failed, and can try again', async () => {
  const page = await (await startApp()).open('/live');
  const held = Promise.withResolvers<void>();
  await page.route('**/sessions.list', async (route) => {
    await held.promise;
    await route.fulfill({ status: 500, json: { error: { message: 'It is locked. Run `plateau doctor`.' } } });
  });
  await page.getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  held.resolve();
  await expectText(page.getByRole('alert')).toContain('It is locked. Run plateau doctor.');
  await page.unrouteAll({ behavior: 'wait' });
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('No sessions yet').waitFor();
});

test('a screen whose code is gone, as after an upgrade, offers a reload and leaves the rest working', async () => {
  const page = await (await startApp()).open('/live');
  await page.route('**/history-page-*.js', (route) => route.fulfill({ status: 404 }));
  await page.getByRole('link', { name: 'History' }).click();
  await page.getByRole('button', { name: 'Reload' }).waitFor();
  await expectText(page.getByRole('alert')).toContain('may have been updated');
  await page.getByRole('link', { name: 'Sessions' }).click();
  await page.getByText('No sessions yet').waitFor();
});

test('an incident is announced, explained and dismissed', async () => {
  const app = await startApp();
  const page = await app.open('/live');
  await app.mock.close();
  await expect(app.session('One')).rejects.toThrow();
  await page.getByRole('link', { name: 'Review' }).click();
  await expectText(page.getByRole('main')).toContain(app.service.incidents[0]!.message.replaceAll('`', ''));
  await page.getByRole('button', { name: 'Dismiss', exact: true }).click();
  await expectText(page.getByRole('link', { name: 'Incidents' })).toBe('Incidents');
});

test('trouble with storage is shown for as long as it lasts', async () => {
  const app = await startApp();
  const client = await app.session('One');
  const page = await app.open('/popover');
  await page.getByRole('article').waitFor();
  const otherProgram = new Database(dataPaths(app.service.dataDir).database).exec('BEGIN IMMEDIATE');
  await client.prompt('Two');
  await expectText(page.getByRole('alert')).toMatch(/lock/i);

  otherProgram.close();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await expectText(page.getByRole('article')).toContain('2 calls');
});

test('an idle popover asks for nothing, and a hidden one catches up only when it is shown', async () => {
  const app = await startApp();
  const client = await app.session('One');
  const page = await app.open('/popover');
  await page.clock.install();
  await page.reload();
  await page.getByRole('article').waitFor();
  // Once this shows, the page is listening.
  await app.api.call(settingsApi.update, { paused: true });
  await page.getByText('Each session sends its whole history').waitFor();
  await settled(page);

  const idle = await requestsOf(page);
  await page.clock.runFor('30:00');
  expect(await requestsOf(page)).toEqual({ made: idle.made, listening: true });
  // With no stream open, nothing can tell it of a call.
  await page.evaluate(setHidden, true);
  await client.prompt('Two');
  await page.clock.runFor('30:00');
  expect(await requestsOf(page)).toEqual({ made: idle.made, listening: false });

  await page.evaluate(setHidden, false);
  await expectText(page.getByRole('article')).toContain('2 calls');
});

test('prompts and paths that hold HTML stay text on every screen', async () => {
  const html = '<img src=x onerror=alert(1)><b id=injected>';
  const app = await startApp();
  const { sessionId } = await longSession(app, `Fix ${html}`, html);
  await app.session('Two', [], { project: `/work/${html}`, model: html });
  const page = await app.open();
  const views = [
    'popover',
    'live',
    'sessions',
    'settings',
    'settings/prices',
    `session/${sessionId}`,
    `inspector/${sessionId}`,
  ];
  for (const view of views) {
    await page.goto('about:blank');
    await page.goto(urlOf(app.service, `/${view}`));
    await expectText(page.getByRole('main')).toContain(html);
    expect(await page.locator('#injected, img[src=x]').count(), view).toBe(0);
  }
});
