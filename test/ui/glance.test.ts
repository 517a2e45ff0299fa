// The popover at its real size, on a busy day.
import { capsApi } from '../../shared/api/caps.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { settled } from './browser.ts';
import { CODEX_PLAN, daysWork, KEY, PLAN, TIGHT_PLAN } from './days-work.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

async function popoverOf(...work: Parameters<typeof daysWork>) {
  const app = await startApp({ dataDir: await daysWork(...work) });
  const page = await app.open('/popover', { reducedMotion: 'reduce' });
  await settled(page);
  return { app, page };
}

/** The switches that a click would reach with no scrolling, from their top edge to their bottom one. */
function switchesInView(page: Page) {
  return page.getByRole('switch', { name: /projection/ }).evaluateAll(
    (switches) =>
      switches.filter((each) => {
        const { x, width, top, bottom } = each.getBoundingClientRect();
        return [top + 1, bottom - 1].every((y) => document.elementFromPoint(x + width / 2, y) === each);
      }).length,
  );
}

const scrolling = (page: Page) =>
  page
    .locator('html, main, .popover-sessions')
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollHeight > box.clientHeight).map((box) => box.className));

/** Text that stands side by side has no space in the page's source, so each piece of it is counted by itself. */
function countWords(page: Page) {
  return page.evaluate(() => {
    const pieces = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    let words = 0;
    while (pieces.nextNode()) {
      if (pieces.currentNode.parentElement.checkVisibility())
        words += pieces.currentNode.data.match(/\S+/g)?.length ?? 0;
    }
    return words;
  });
}

const textOf = (page: Page) => page.locator('body').innerText();

test('at 400 by 600, six sessions on a plan all have their switch in view, in at most 120 words', async () => {
  const { page } = await popoverOf(6);
  expect(page.viewportSize()).toEqual({ width: 400, height: 600 });
  expect(await switchesInView(page)).toBe(6);
  expect(await scrolling(page)).toEqual([]);
  const text = await textOf(page);
  expect(await countWords(page)).toBeLessThanOrEqual(120);
  expect(text.match(/cache \d+m/g)).toHaveLength(6);
  expect(text).toMatch(/Limits.*6 live.*Saved, of the 5-hour limit.*Saved today/s);
  expect(text).not.toMatch(/\$|\bpoints|Claude|Codex|Runs out/);
});

test('six sessions through the proxy stay in view under a limit that is running out, and its offer of a cap', async () => {
  const app = await startApp({}, { plan: () => ({ fiveHour: 0.85, week: 0.1 }) });
  await app.api.call(connectionApi.connect, { via: 'proxy' });
  const options = { login: 'subscription', fields: { output_config: { effort: 'xhigh' } } };
  for (let count = 0; count < 6; count++) await app.session('Find out why the totals are a cent out', [], options);
  const page = await app.open('/popover');
  const outlook = page.getByRole('region', { name: 'Outlook' });
  await expectText(outlook).toMatch(/Runs out.*Keep prompts and subagents at medium.*\d+% saved/);
  expect(await switchesInView(page)).toBe(6);
  expect(await scrolling(page)).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
  // The warning and the offer come on top of a calm day's words.
  expect(await countWords(page)).toBeLessThanOrEqual(130);
  await outlook.getByRole('button', { name: 'Cap' }).click();
  await expect.poll(async () => (await app.api.call(capsApi.get)).user).toMatchObject({ effort: 'medium' });
});

test('two clients each have their limits, and every session names its own', async () => {
  const { page } = await popoverOf(6, [PLAN, CODEX_PLAN]);
  expect(await switchesInView(page)).toBe(6);
  await expectText(page.getByRole('group', { name: 'Claude' })).toMatch(/5-hour41%.*Weekly35%/);
  await expectText(page.getByRole('group', { name: 'Codex' })).toMatch(/5-hour12%.*Weekly64%/);
  await expectText(page.getByRole('article', { name: 'shop-api' })).toContain('ClaudeAuto');
  await expectText(page.getByRole('article', { name: 'infra' })).toContain('CodexAuto');
});

test('someone who has only Codex never reads of Claude', async () => {
  const { app, page } = await popoverOf(1, [CODEX_PLAN]);
  expect(await textOf(page)).not.toMatch(/Claude|Anthropic/);
  for (const view of ['/live', '/sessions', '/history', '/session/session-0', '/settings/plan', '/settings/data']) {
    const screen = await app.open(view);
    await settled(screen);
    expect.soft(await screen.locator('body').textContent(), view).not.toMatch(/Claude|Anthropic/);
  }
});

test('of two accounts, only the one that is running out gets words', async () => {
  const { page } = await popoverOf(4, [PLAN, TIGHT_PLAN]);
  await expectText(page.getByRole('group', { name: 'Account 2' })).toMatch(/last used in .*78%.*Runs out in 3\d min/);
  expect(await page.getByRole('group', { name: 'Account 1' }).textContent()).not.toContain('Runs out');
  expect(await switchesInView(page)).toBe(4);
});

test('with twenty sessions only the list scrolls, and the last row opens into view', async () => {
  const { page } = await popoverOf(20, [PLAN, KEY]);
  expect(await scrolling(page)).toEqual(['popover-sessions']);
  const last = page.getByRole('article').last();
  await last.getByRole('button').dblclick();
  const link = await last.getByRole('link', { name: 'Open session' }).boundingBox();
  const saving = await page.getByRole('region', { name: 'Today' }).boundingBox();
  expect(link.y + link.height).toBeLessThanOrEqual(saving.y);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }
});

test('a double click moves a switch once, and moving it back returns to the choice from before', async () => {
  const { app, page } = await popoverOf(3);
  const sessionId = 'session-1';
  await app.api.call(sessionsApi.choose, { sessionId, strategy: 'project' });
  const row = page.getByRole('article', { name: 'weather-station' });
  await expectText(row).toContain('Project');
  await row.getByRole('switch').dblclick({ delay: 150 });
  await expectText(row).toContain('Compress');
  await row.getByRole('switch').click();
  await expectText(row).toContain('Project');
});

test('on a key, today’s cost is held against the daily budget', async () => {
  const { app, page } = await popoverOf(1, [KEY]);
  await app.api.call(settingsApi.update, { dailyBudgetUsd: 10 });
  await expectText(page.getByRole('region', { name: 'Outlook' })).toBe('Cost today$3.18of $10.00');
  expect(Number(await page.getByRole('progressbar', { name: 'budget' }).getAttribute('value'))).toBeCloseTo(0.318);
});
