// Real Chromium on the service's own pages. The tests, the benchmark and the screenshots share it.
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findChromium } from '../../build/chromium.ts';
import type { ServiceInfo } from '../../electron/service/instance/discovery.ts';
import { pageUrl } from '../../shared/api/client.ts';

const POPOVER_SIZE = { width: 400, height: 600 };
const DASHBOARD_SIZE = { width: 1080, height: 760 };

export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: ['--font-render-hinting=none'] });
}

export function addressOf({ controlUrl, token }: Pick<ServiceInfo, 'controlUrl' | 'token'>) {
  return { url: controlUrl, token };
}

export function urlOf(service: Pick<ServiceInfo, 'controlUrl' | 'token'>, view?: string) {
  return pageUrl(addressOf(service), view);
}

/** A blank page of the size that the app gives this view. */
export async function newPage(browser: Browser, view: string | undefined, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({
    viewport: view === '/popover' ? POPOVER_SIZE : DASHBOARD_SIZE,
    locale: 'en-US',
    ...options,
  });
  // Generous, because CI machines are small.
  page.setDefaultTimeout(45_000);
  return page;
}

/** Hides or shows the page as the app's window does. Headless Chromium calls every page visible. */
export function setHidden(hidden: boolean) {
  Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
  document.dispatchEvent(new Event('visibilitychange'));
}

/** Waits until the screen has loaded and drawn. */
export async function settled(page: Page) {
  // A screen loads in steps: its code, its data, then the data of its parts. Charts measure their box before they draw.
  for (let step = 0; step < 2; step++) {
    await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'));
    await page.waitForTimeout(150);
  }
}
