import { expect, test } from 'vitest';
import { overviewApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { APP_MENU_VIEW } from '../../shared/app-menu.ts';
import { formatPercent, formatTokens, formatUsd, savedShare } from '../../shared/format.ts';
import { urlOf } from './browser.ts';
import { expectText, startApp } from './harness.ts';
import { longSession, OLDEST_LINE } from './traffic.ts';

test('a session appears as its traffic flows, with the figures of the ledger', async () => {
  const app = await startApp();
  const page = await app.open('/popover');
  await page.getByText('No live sessions').waitFor();

  const { sessionId } = await longSession(app);
  const card = page.getByRole('article', { name: 'shop: Survey the modules' });
  // The cost is checked against the mock's own bill, which Plateau never sees.
  await expectText(card).toContain(`Opus 5.617 calls${formatUsd(app.mock.costUsd())}`);
  await expectText(page.getByRole('region', { name: 'Outlook' })).toBe(`Cost today${formatUsd(app.mock.costUsd())}`);

  const { session } = await app.api.call(sessionsApi.get, { sessionId });
  const text = await card.textContent();
  expect(text).toContain(`${formatUsd(session.savedUsd)}Autocache `);
  expect(text).toContain(`${formatTokens(session.savedTokens)} tokens`);
  expect(text).toContain(
    `Direct${formatTokens(session.baselineContextTokens)}Plateau${formatTokens(session.contextTokens)}`,
  );
  const [baseline, projected] = await card
    .locator('.small-bars span')
    .evaluateAll((bars) => bars.map((bar) => Number.parseFloat(bar.style.width)));
  expect(projected! / baseline!).toBeCloseTo(session.contextTokens / session.baselineContextTokens);
  expect(projected).toBeLessThan(baseline!);

  const { today } = await app.api.call(overviewApi.get);
  const [word, change] = today.savedUsd < 0 ? ['Lost', 'more'] : ['Saved', 'less'];
  expect(await page.getByRole('region', { name: 'Today' }).textContent()).toBe(
    `${word} today, estimated${formatUsd(Math.abs(today.savedUsd))} ${formatPercent(Math.abs(savedShare(today)))} ${change} than direct`,
  );
});

test('the projection switch says what it costs, changes the next request, and survives a restart', async () => {
  const app = await startApp();
  const client = await longSession(app);
  const nextRequest = async () => {
    await client.prompt('Go on');
    return app.mock.calls().at(-1)!.raw.toString();
  };
  expect(await nextRequest()).not.toContain(OLDEST_LINE);

  const page = await app.open('/popover');
  const projection = page.getByRole('switch', { name: /projection/ });
  const { session } = await app.api.call(sessionsApi.get, { sessionId: client.sessionId });
  expect(session.restoreUsd).toBeGreaterThan(0);
  const question = page.getByRole('dialog');
  await projection.click();
  await expectText(question).toContain(
    `${formatTokens(session.heldTokens)} tokens, and its next call resends them for about ${formatUsd(session.nextCall.compress.cost)}`,
  );
  await question.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('combobox').selectOption('Off');
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(await nextRequest()).not.toContain(OLDEST_LINE);

  await projection.click();
  await question.getByRole('button', { name: 'Switch off' }).click();
  await expect.poll(() => projection.isChecked()).toBe(false);
  expect(await nextRequest()).toContain(OLDEST_LINE);

  await app.service.close(0);
  await app.startAgain();
  await page.reload();
  expect(await projection.isChecked()).toBe(false);
  expect(await nextRequest()).toContain(OLDEST_LINE);

  await projection.press('Space');
  await expect.poll(() => projection.isChecked()).toBe(true);
  expect(await nextRequest()).not.toContain(OLDEST_LINE);
  expect(app.mock.refusals()).toEqual([]);
});

test('the menu sets one session’s strategy, and can hand it back to the default', async () => {
  const app = await startApp();
  const shop = await app.session('One', [], { project: '/work/shop' });
  const blog = await app.session('Two', [], { project: '/work/blog' });
  const page = await app.open('/popover');
  const card = page.getByRole('article', { name: 'shop' });

  await card.getByRole('button').click();
  await card.getByRole('combobox').selectOption('Observe');
  await expectText(card.getByRole('button')).toContain('Observe');
  await shop.prompt('Next');
  await blog.prompt('Next');
  expect(app.service.calls.slice(-2).map(({ strategy }) => strategy)).toEqual(['observe', 'auto']);
  await expectText(card).toContain('Auto would save');

  await card.getByRole('combobox').selectOption('Default (Auto)');
  await expectText(card.getByRole('button')).toContain('Auto');
});

test('one switch pauses every session, and resuming brings their choices back', async () => {
  const app = await startApp();
  const client = await app.session('One');
  await app.api.call(sessionsApi.choose, { sessionId: client.sessionId, strategy: 'compress' });
  const page = await app.open('/popover');
  const active = page.getByRole('switch', { name: /pause/ });

  await active.click();
  await page.getByText('Each session sends its whole history').waitFor();
  expect(await page.getByRole('switch', { name: /projection/ }).isDisabled()).toBe(true);
  await client.prompt('While paused');
  await active.click();
  await expect.poll(() => active.isChecked()).toBe(true);
  await client.prompt('After');
  expect(app.service.calls.map(({ strategy }) => strategy)).toEqual(['auto', 'off', 'compress']);
});

test('a subscriber sees both meters, words only for the one that is running out, and no dollars', async () => {
  const app = await startApp({}, { plan: () => ({ fiveHour: 0.92, week: 0.4 }) });
  await app.session('One', [], { login: 'subscription' });
  const page = await app.open('/popover');
  const outlook = page.getByRole('region', { name: 'Outlook' });
  await expectText(outlook).toMatch(/5-hour92%[\dhm ]+Runs out in \d+ min at this paceWeekly40%[\ddhm ]+/);
  expect(await outlook.getByRole('progressbar', { name: '5-hour' }).getAttribute('value')).toBe('0.92');
  const tick = await outlook
    .locator('.meter-tick')
    .first()
    .evaluate((mark) => Number.parseFloat(mark.style.left));
  expect(tick).toBeCloseTo(60, 0);
  expect(await page.locator('body').innerText()).not.toContain('$');
});

test('a session opens in a window of its own, and the popover stays as it was', async () => {
  const app = await startApp();
  await app.session('Fix the totals');
  const page = await app.open('/popover');
  const [dashboard] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: 'Open session' }).click(),
  ]);
  await dashboard.getByRole('heading', { level: 1, name: 'Fix the totals' }).waitFor();
  expect(page.url()).toContain('popover');
});

test("in the app, and only there, the footer has a button that asks for the app's menu", async () => {
  const app = await startApp();
  const inBrowser = await app.open('/popover');
  await inBrowser.getByRole('link', { name: 'Dashboard' }).waitFor();
  expect(await inBrowser.getByRole('button', { name: 'More' }).count()).toBe(0);

  const page = await app.open('/popover', { userAgent: 'Electron' });
  const [opened] = await Promise.all([page.waitForEvent('popup'), page.getByRole('button', { name: 'More' }).click()]);
  expect(opened.url()).toBe(urlOf(app.service, APP_MENU_VIEW));
});
