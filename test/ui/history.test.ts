import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { formatUsd } from '../../shared/format.ts';
import { expectText, startApp } from './harness.ts';

const DAY_MS = 86_400_000;

async function exported(page: Page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), 'utf8') };
}

test('history groups the chosen period by day, project and model, and exports what it shows', async () => {
  let daysAgo = 10;
  const app = await startApp({ clock: () => Date.now() - daysAgo * DAY_MS });
  await app.session('Old', [], { project: '/work/blog', model: 'claude-sonnet-4-6' });
  daysAgo = 0;
  await app.session('New', [], { project: '/work/shop' });
  const [blogCost, shopCost] = app.mock.calls().map(({ costUsd }) => formatUsd(costUsd));
  const page = await app.open('/history');
  const rows = (by: string) => page.getByRole('table', { name: `History by ${by}` }).locator('tbody tr');

  await expect.poll(() => rows('day').count()).toBe(2);
  await page.getByRole('radio', { name: 'Model' }).check();
  await expectText(rows('model').filter({ hasText: 'Sonnet 4.6' })).toContain(blogCost);
  await page.getByRole('radio', { name: 'Project' }).check();
  await expectText(rows('project').filter({ hasText: 'shop' })).toContain(shopCost);

  await page.getByRole('combobox', { name: 'Period' }).selectOption('Last 7 days');
  await expect.poll(() => rows('project').count()).toBe(1);
  await page.reload();
  await expect.poll(() => rows('project').count()).toBe(1);
  const csv = await exported(page, 'Export CSV');
  expect(csv.name).toMatch(/^plateau-from-[\d-]+-by-project-[\d-]+\.csv$/);
  expect(csv.text).toContain('/work/shop');
  expect(csv.text).not.toContain('/work/blog');
  expect(JSON.parse((await exported(page, 'Export JSON')).text)).toMatchObject([{ project: '/work/shop', calls: 1 }]);
});

test('a cell that starts with = stays text in the exported CSV', async () => {
  const app = await startApp();
  const client = await app.session('One', [], { model: '=1+1' });
  const page = await app.open(`/session/${client.sessionId}`);
  const { text } = await exported(page, 'Export');
  expect(text).toContain("'=1+1");
  expect(text).not.toMatch(/(^|,)"?=/m);
});

test('stored sessions are paged and searched', async () => {
  const app = await startApp();
  for (let index = 0; index < 52; index++) await app.session(`Task ${index}.`, [], { preambleLength: 16 });
  const page = await app.open('/sessions');
  const rows = page.getByRole('table', { name: 'Sessions' }).locator('tbody tr');
  await expect.poll(() => rows.count()).toBe(50);

  await page.getByRole('button', { name: 'Older' }).click();
  await expect.poll(() => rows.count()).toBe(2);
  await rows.getByRole('link').first().click();
  await page.goBack();
  await expect.poll(() => rows.count()).toBe(2);
  await page.getByRole('searchbox').fill('37 task');
  await expect.poll(() => rows.getByRole('link').allTextContents()).toEqual(['Task 37.']);
  await rows.getByRole('link').click();
  await page.goBack();
  await expect.poll(() => page.getByRole('searchbox').inputValue()).toBe('37 task');
  await page.getByRole('searchbox').fill('%');
  await page.getByText('No session matches').waitFor();
});

test('deleting a session returns to its page of the list, and an address past the end shows the last page', async () => {
  const app = await startApp();
  for (let index = 0; index < 52; index++) await app.session(`Task ${index}.`, [], { preambleLength: 16 });
  const page = await app.open('/sessions');
  const pages = page.getByRole('navigation', { name: 'Pages' });
  await page.goto(`${page.url()}&search=task&offset=5000`);
  await expectText(pages).toBe('51 to 52 of 52');

  async function deleteFirstRow() {
    await page.getByRole('table', { name: 'Sessions' }).getByRole('link').first().click();
    await page.getByRole('button', { name: 'Delete…' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  }
  await deleteFirstRow();
  await expectText(pages).toBe('51 to 51 of 51');
  expect(await page.getByRole('searchbox').inputValue()).toBe('task');
  await deleteFirstRow();
  await expect.poll(() => page.locator('tbody tr').count()).toBe(50);
});

test('history keeps its period over a reload, and counts a key’s unpriced calls with the billed ones', async () => {
  const app = await startApp();
  await app.session('On the plan', [], { login: 'subscription' });
  await app.session('On a key', [], { model: 'my-local-model' });
  const page = await app.open('/history');
  await page.getByLabel('Period').selectOption('7');
  await page.reload();
  await expect.poll(() => page.getByLabel('Period').inputValue()).toBe('7');
  const stats = page.locator('.stats');
  await expectText(stats.filter({ hasText: 'billed calls' })).toContain('1 unpriced');
  expect(await stats.filter({ hasText: 'unpriced' }).count()).toBe(1);
});

test('a search takes an id together with a word, and says how much of a prompt it looks at', async () => {
  const app = await startApp();
  const { sessionId } = await app.session(`Mend the cart ${'x'.repeat(190)} afterwards`);
  await app.session('Mend the till');
  const page = await app.open('/sessions');
  await page.getByRole('searchbox').fill(`mend ${sessionId.slice(0, 8).toUpperCase()}`);
  await expect.poll(() => page.locator('tbody a').allTextContents()).toEqual([expect.stringContaining('cart')]);
  await page.getByRole('searchbox').fill('afterwards');
  await page.getByText('No session matches').waitFor();
  await expectText(page.getByRole('main')).toContain('the first 200 characters of its first prompt');
});
