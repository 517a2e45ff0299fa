import { expect, test } from 'vitest';
import { startDemo } from '../../electron/lab/demo/demo.ts';
import { builtPath } from '../../electron/install/installation.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { throwawayFolder } from '../support/folders.ts';
import { onCleanUp } from '../support/service.ts';
import { addressOf, settled, urlOf } from './browser.ts';
import { accessibilityFaults, expectText, openPage, startApp } from './harness.ts';

const SMALLEST_WINDOW = { width: 760, height: 520 };

test('every screen passes axe-core in both themes, fits the smallest window, and says that the demo is a demo', async () => {
  const demo = await startDemo({ dataDir: throwawayFolder(), uiDir: builtPath('renderer') });
  onCleanUp(() => demo.close());
  await demo.play(0);
  const { sessions } = await createClient(addressOf(demo.service)).call(sessionsApi.list, {});
  const longest = sessions.toSorted((a, b) => b.calls - a.calls)[0]!.id;
  const views = [
    'popover',
    'welcome',
    'live',
    'sessions',
    'history',
    'advice',
    'analysis',
    'calibration',
    'experiment',
    'incidents',
    ...['session', 'inspector', 'decisions'].map((tab) => `${tab}/${longest}`),
    ...['strategy', 'plan', 'connection', 'menu-bar', 'prices', 'data'].map((tab) => `settings/${tab}`),
  ];
  const page = await openPage(demo.service, '/live', { reducedMotion: 'reduce', viewport: SMALLEST_WINDOW });
  for (const view of views) {
    await page.goto(urlOf(demo.service, `/${view}`));
    await settled(page);
    expect.soft(await page.locator('body').textContent(), view).toMatch(/Demo[.:] sample/i);
    const cutOff = await page
      .locator('html, main, .table')
      .evaluateAll((boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent?.slice(0, 40)),
      );
    expect.soft(cutOff, view).toEqual([]);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      expect.soft(await accessibilityFaults(page), `${view}, ${colorScheme}`).toEqual([]);
    }
  }
}, 300_000);

test('the keyboard alone reaches a session, and moves through its chart', async () => {
  const app = await startApp();
  const client = await app.session('Fix the totals');
  await client.prompt('Next');
  const page = await app.open();
  const tabTo = async (selector: string) => {
    await page.locator(selector).waitFor();
    for (let presses = 0; presses < 30 && (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      await page.keyboard.press('Tab');
    }
  };
  await tabTo('article a');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { level: 1, name: 'Fix the totals' }).waitFor();
  expect(await page.locator('main:focus').count()).toBe(1);
  await expect.poll(() => page.title()).toBe('Fix the totals – Plateau');

  await tabTo('[aria-label^="Context size"]');
  await page.keyboard.press('ArrowRight');
  await expectText(page.locator('.chart-tooltip')).toContain('Call 2');
});
