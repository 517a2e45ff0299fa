import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { updateSettings } from '../../electron/store/settings.ts';
import { withStore } from '../../electron/store/store.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { LEVEL_FIGURES } from '../../shared/levels.ts';
import { LEVELS } from '../../shared/strategies.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { settled, urlOf } from './browser.ts';
import { expectText, startApp } from './harness.ts';

async function enter(page: Page, name: string, text: string) {
  await page.getByRole('textbox', { name, exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('the default and a project’s choice reach the next call', async () => {
  const app = await startApp();
  const shop = await app.session('One', [], { project: '/work/shop' });
  const blog = await app.session('Two', [], { project: '/work/blog' });
  const page = await app.open('/settings');
  const choices = { 'Default strategy': 'compress', 'Strategy for shop': 'observe', 'Level for shop': 'aggressive' };
  for (const [name, value] of Object.entries(choices)) {
    const menu = page.getByRole('combobox', { name });
    await menu.selectOption(value);
    // A menu shows a choice only once it is stored.
    await expect.poll(() => menu.inputValue()).toBe(value);
  }
  await page.getByRole('radio', { name: /Careful/ }).click();
  await expect.poll(() => page.getByRole('radio', { name: /Careful/ }).isChecked()).toBe(true);

  await shop.prompt('Next');
  await blog.prompt('Next');
  expect(app.service.calls.slice(-2)).toMatchObject([
    { strategy: 'observe', level: 'aggressive' },
    { strategy: 'compress', level: 'careful' },
  ]);
});

test('each level shows its measured saving and refetch rate, in what the user pays in', async () => {
  const app = await startApp();
  const page = await app.open('/settings');
  for (const [currency, label] of Object.entries({ plan: 'Plan use saved', list: 'Bill saved' })) {
    await app.api.call(settingsApi.update, { currency });
    for (const [index, level] of LEVELS.entries()) {
      const figures = LEVEL_FIGURES[level][currency];
      const choice = page.getByRole('radiogroup', { name: 'Level' }).locator('label').nth(index);
      const [saving, refetch] = [figures.saving, figures.refetch].map((share) => (share * 100).toFixed(1));
      await expectText(choice).toContain(`${label} ${saving}%Refetch rate ${refetch}%`);
    }
  }
});

test('every field is stored', async () => {
  const app = await startApp();
  const page = await app.open('/settings');
  await enter(page, 'Ceiling', '120k');
  await page.getByRole('textbox', { name: 'Tools never to fold' }).fill('WebFetch, mcp__db__query');
  await page.getByRole('switch', { name: 'Keep the cache' }).click();
  await page.getByRole('switch', { name: 'Compare files' }).click();
  await page.getByRole('link', { name: 'Menu bar' }).click();
  await page.getByRole('radio', { name: 'Context size' }).click();
  await enter(page, 'Daily budget', '$12.50');
  await page.getByRole('switch', { name: 'Plan limits' }).click();
  await page.getByRole('switch', { name: 'Incidents' }).click();
  await page.getByRole('link', { name: 'Data' }).click();
  await page.getByRole('combobox', { name: 'Keep content' }).selectOption('Until I delete it');
  await page.getByRole('combobox', { name: 'Keep figures' }).selectOption('For 365 days');
  await page
    .getByRole('dialog', { name: 'Keep figures for 365 days?' })
    .getByRole('button', { name: 'Shorten' })
    .click();

  await expect
    .poll(() => app.api.call(settingsApi.get))
    .toMatchObject({
      ceiling: 120_000,
      neverFold: ['WebFetch', 'mcp__db__query'],
      extendCache: false,
      checkDisk: false,
      trayTitle: 'context',
      dailyBudgetUsd: 12.5,
      notifyPlanLimit: true,
      notifyIncidents: false,
      retentionDays: null,
      historyDays: 365,
    });
});

test('a refused value stays in its field with the reason, and Escape brings the stored one back', async () => {
  const app = await startApp();
  await app.api.call(settingsApi.update, { ceiling: 80_000 });
  const page = await app.open('/settings');
  const ceiling = page.getByRole('textbox', { name: 'Ceiling' });
  await enter(page, 'Ceiling', '12');
  await expectText(page.getByRole('alert')).toBe('Not saved. Give a number from 20,000 to 1,000,000.');
  expect(await ceiling.inputValue()).toBe('12');
  await page.keyboard.press('Escape');
  expect(await ceiling.inputValue()).toBe('80,000');
});

test('a new upstream gets the next call, and one that is no URL is refused', async () => {
  const [first, second] = [await mockApi(), await mockApi()];
  // The upstream is stored before the service starts, since one given as an option would outrank the setting.
  const dataDir = throwawayFolder();
  await withStore(dataDir, (store) => store.write((db) => updateSettings(db, { upstream: first.url })));
  const app = await startApp({ dataDir, upstream: undefined });
  const page = await app.open('/settings/connection');
  await enter(page, 'Upstream', 'not a url');
  await expectText(page.getByRole('alert')).toContain('starts with http');
  await enter(page, 'Upstream', second.url);
  await page.getByText(`now go to ${second.url}`).waitFor();
  await app.session('One');
  expect([first.calls().length, second.calls().length]).toEqual([0, 1]);
});

test('an unknown model shows as unpriced until the user prices it', async () => {
  const app = await startApp();
  await app.session('One', [], { model: 'local-model' });
  const page = await app.open();
  for (const [view, loaded] of [
    ['/popover', 'unpriced'],
    ['/history', 'Needs a price'],
    ['/live', 'Needs a price'],
  ] as const) {
    await page.goto(urlOf(app.service, view));
    await expectText(page.getByRole('main')).toContain(loaded);
    await settled(page);
    expect(await page.getByRole('main').textContent(), view).not.toMatch(/[$%]/);
  }
  await page.getByRole('link', { name: 'Add a price' }).click();
  await page.getByRole('button', { name: 'local-model' }).click();
  for (const rate of await page.getByRole('dialog').getByRole('textbox').all()) await rate.fill('10');
  await enter(page, 'Output', 'free');
  await expectText(page.getByRole('alert')).toContain('Output: Give a number');
  await enter(page, 'Output', '0');
  await page.getByText('Your price').waitFor();
  const { today } = await app.api.call(overviewApi.get);
  expect(today.costUsd).toBeCloseTo((app.service.calls[0]!.contextTokens * 10) / 1e6);

  await page.getByRole('button', { name: 'local-model' }).click();
  await page.getByRole('button', { name: 'Remove my price' }).click();
  await page.getByText('Unpriced').waitFor();
});

test('deleting my data empties the history', async () => {
  const app = await startApp();
  await app.session('One');
  const page = await app.open('/settings/data');
  await page.getByText('1 session, 1 call').waitFor();
  await page.getByRole('button', { name: 'Delete…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('Deleted 1 session.').waitFor();
  await page.getByRole('link', { name: 'History' }).click();
  await page.getByText('No calls in this period').waitFor();
});
