import { expect, test } from 'vitest';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { readAll, sources } from '../support/chores.ts';
import { startLedger } from '../support/ledger.ts';
import { recordOnPlan } from '../support/plans.ts';
import { expectText, startApp } from './harness.ts';

async function projectedSession(app, count) {
  await app.api.call(settingsApi.update, { ceiling: 80_000 });
  const files = sources('module', count, 20_000);
  return app.session('Read', readAll('/work/app', files), { files, model: 'claude-sonnet-4-5' });
}

test('past the size at which the client would have compacted, the bar says so and the switch names the real price', async () => {
  const app = await startApp({}, { window: 200_000 });
  const client = await projectedSession(app, 11);
  const page = await app.open('/popover');
  const card = page.getByRole('article');
  await expectText(card).toContain('Direct assumes that Claude Code would have compacted');

  await page.getByRole('switch', { name: /projection/ }).click();
  const question = page.getByRole('dialog');
  const price = Number(/resends them for about \$(\d+\.\d+)/.exec(await question.textContent())[1]);
  await question.getByRole('button', { name: 'Switch off' }).click();
  await expectText(card).toMatch(/will resend all.*The next call resends/);
  await client.prompt('Go on');
  expect(Math.abs(price / app.mock.calls().at(-1).costUsd - 1)).toBeLessThan(0.15);
});

test('pausing names a session that is too large to restore, and does not claim that it was', async () => {
  const app = await startApp();
  const client = await projectedSession(app, 16);
  const page = await app.open('/popover');
  await page.getByRole('switch', { name: /pause/ }).click();
  await expectText(page.getByRole('dialog')).toMatch(/so it stays projected.*\/compact/);
  await page.getByRole('dialog').getByRole('button', { name: 'Pause' }).click();
  await page.getByText('1 session stays projected').waitFor();
  await client.prompt('Go on');
  expect(app.service.calls.at(-1).decision.reason).toBe('too-large-to-restore');
});

test('with ten sessions the question of pausing is in view with its buttons, and gives their total', async () => {
  const app = await startApp();
  const clients = [];
  await app.api.call(settingsApi.update, { strategy: 'project' });
  const files = sources('module', 3, 8000);
  for (let count = 0; count < 10; count++) {
    const client = await app.session(`Read ${count}`, readAll('/work/app', files), { files });
    clients.push(client);
  }
  await app.api.call(settingsApi.update, { ceiling: 20_000 });
  for (const client of clients) for (const prompt of ['Next', 'And next']) await client.prompt(prompt);
  const page = await app.open('/popover');
  await page.getByRole('switch', { name: /pause/ }).dblclick();
  const question = page.getByRole('dialog');
  const total = Number(
    /10 sessions will resend their whole history, for about \$([\d.]+) in all/.exec(await question.textContent())[1],
  );
  for (const part of [question.getByRole('heading'), question.getByRole('button', { name: 'Pause' })]) {
    const { y, height } = await part.boundingBox();
    expect([y >= 0, y + height <= 600]).toEqual([true, true]);
  }
  expect(await question.evaluate((dialog) => dialog.scrollHeight - dialog.clientHeight)).toBe(0);

  await question.getByRole('button', { name: 'Pause' }).click();
  await page.getByText('Each session sends').waitFor();
  const before = app.mock.costUsd();
  for (const client of clients) await client.prompt('Go on');
  expect(total / (app.mock.costUsd() - before)).toBeCloseTo(1, 1);
});

test('a row counts its cache down, and once that is cold gives the price of the next call', async () => {
  let behindMs = 6 * 60_000;
  const clock = () => Date.now() - behindMs;
  const app = await startApp({ clock }, { now: clock });
  await app.api.call(settingsApi.update, { strategy: 'compress', extendCache: false });
  const files = sources('module', 4, 20_000);
  const client = await app.session('Read', readAll('/work/app', files), { files });
  behindMs = 0;
  const row = (await app.open('/popover')).getByRole('article').getByRole('button');
  await expectText(row).toContain('cold, next call $');
  const price = Number(/next call \$(\d+\.\d\d)/.exec(await row.textContent())[1]);

  await client.prompt('Go on');
  expect(price / app.mock.calls().at(-1).costUsd).toBeCloseTo(1, 1);
  await expectText(row).toMatch(/cache [45]m/);
});

test('a bar grows as its context does', async () => {
  const app = await startApp({ strategy: 'off' });
  const files = sources('module', 7, 20_000);
  const client = await app.session('Start', [], { files });
  const page = await app.open('/popover');
  let before = 0;
  for (const step of readAll('/work/app', files)) {
    app.playbook.cue([step], client.sessionId);
    await client.prompt('Read the next');
    const width = () =>
      page
        .locator('.two-bars-track span')
        .first()
        .evaluate((bar) => Number.parseFloat(bar.style.width));
    await expect.poll(width).toBeGreaterThan(before + 4);
    before = await width();
  }
  expect((await app.api.call(sessionsApi.get, { sessionId: client.sessionId })).session.contextTokens).toBeGreaterThan(
    100_000,
  );
});

test('a subscriber sees what uses the limit, and what coming back to a large session will cost', async () => {
  let behindMs = 2 * 3_600_000;
  const clock = () => Date.now() - behindMs;
  const app = await startApp({ clock }, { now: clock, plan: () => ({ fiveHour: 0.5, week: 0.1 }) });
  const files = sources('module', 5, 20_000);
  await app.session('Survey the modules', readAll('/work/app', files), { files, login: 'subscription' });
  behindMs = 0;
  const page = await app.open('/live');
  await expectText(page.getByRole('main')).toMatch(/cache has expired.*Without PlateauSurvey the modules.*\d/);
  await page.getByRole('radio', { name: 'Weekly' }).check();
  await expectText(page.getByRole('table', { name: 'What is using the limit' })).toMatch(/Survey the modules.*100%/);
});

test('two accounts each show their own meters and users, and a fast start is a warning', async () => {
  const ledger = await startLedger();
  const hours = (count) => Date.now() + count * 3_600_000;
  const fable = { firstPrompt: 'Plan the rewrite', model: 'claude-fable-5-2' };
  recordOnPlan(ledger, 'work', { '7d': [0.5, hours(48)], '7d_oi': [0.98, hours(48)] }, fable);
  recordOnPlan(ledger, 'home', { '7d': [0.4, hours(162)] }, { firstPrompt: 'Write the post' });
  ledger.stop();
  const page = await (await startApp({ dataDir: ledger.dataDir })).open('/live');
  await expectText(page.getByRole('group', { name: 'Account 1' })).toMatch(/Weekly50%.*Fable weekly98%/);
  await expectText(page.getByRole('group', { name: 'Account 2' })).toMatch(/Weekly40%.*Runs out in [89] h/);

  const users = page.getByRole('table', { name: 'What is using the limit' });
  await expectText(users).toMatch(/ShareWrite the post.*100%$/);
  await page.getByRole('combobox', { name: 'Account' }).selectOption({ index: 0 });
  await page.getByRole('radio', { name: 'Fable weekly' }).check();
  await expectText(users).toMatch(/SharePlan the rewrite.*100%$/);
});
