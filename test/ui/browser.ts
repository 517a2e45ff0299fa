// Real Chromium on the service's own pages. The tests, the benchmark and the screenshots share it.
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findChromium } from '../../build/chromium.ts';
import type { ServiceInfo } from '../../electron/instance/discovery.ts';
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
  await page.addInitScript(noteRequests);
  return page;
}

/** Hides or shows the page as the app's window does. Headless Chromium calls every page visible. */
export function setHidden(hidden: boolean) {
  Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
  document.dispatchEvent(new Event('visibilitychange'));
}

/** Runs in the page, before its own scripts. Seen from outside, a request shows up only some time after it is made. */
function noteRequests() {
  const fetch = window.fetch.bind(window);
  window.requests = { made: 0, unanswered: 0, streams: [] };
  window.fetch = (url, init) => {
    const answer = fetch(url, init);
    requests.made++;
    if (url.endsWith('/events')) requests.streams.push(init.signal);
    else {
      requests.unanswered++;
      const answered = () => requests.unanswered--;
      answer.then((response) => response.clone().arrayBuffer()).then(answered, answered);
    }
    return answer;
  };
}

/** How many requests the page has made so far, and whether it holds an event stream open. */
export function requestsOf(page: Page) {
  return page.evaluate(() => ({ made: requests.made, listening: requests.streams.some(({ aborted }) => !aborted) }));
}

/** Waits until the screen has loaded and drawn. It loads in steps: its code, its data, the data of its parts, its charts. */
export async function settled(page: Page) {
  const isStill = async () => {
    const state = () => `${requests.made} ${requests.unanswered} ${document.body.innerHTML}`;
    const before = state();
    // A chart measures its box in one frame, and draws in the next.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const isLoaded = document.querySelector('h1') && !document.querySelector('[aria-busy=true]');
    return Boolean(isLoaded) && requests.unanswered === 0 && state() === before;
  };
  await page.locator('h1').first().waitFor({ state: 'attached' });
  while (!(await page.evaluate(isStill)));
}
