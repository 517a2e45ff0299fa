// For tests in test/ui/: the mock API, the real service with the built UI, and pages in Chromium. All of it ends with the test.
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, expect } from 'vitest';
import { builtPath } from '../../electron/install/installation.ts';
import { type ClientOptions, ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createPlaybook, type Steps } from '../../electron/lab/mock/playbook.ts';
import { type MockOptions, startMockApi } from '../../electron/lab/mock/server.ts';
import type { ServiceOptions } from '../../electron/service/types.ts';
import type { ServiceInfo } from '../../electron/instance/discovery.ts';
import { createClient } from '../../shared/api/client.ts';
import { unsharedPort } from '../support/ports.ts';
import { bareEnv, cleanUp, onCleanUp, startTestService } from '../support/service.ts';
import { addressOf, launchBrowser, newPage, urlOf } from './browser.ts';

let browser: Promise<Browser> | undefined;
const pageFaults: string[] = [];

afterEach(async () => {
  await cleanUp();
  expect(pageFaults.splice(0)).toEqual([]);
});
afterAll(async () => (await browser)?.close());

/** An uncaught error, or anything that the page's security policy blocks, fails the test. */
export async function openPage(
  service: Pick<ServiceInfo, 'controlUrl' | 'token'>,
  view?: string,
  options?: BrowserContextOptions,
) {
  browser ??= launchBrowser();
  const page = await newPage(await browser, view, options);
  onCleanUp(() => page.close());
  page.on('pageerror', (error) => pageFaults.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) pageFaults.push(message.text());
  });
  await page.goto(urlOf(service, view));
  return page;
}

export async function startApp(options: Partial<ServiceOptions> = {}, mockOptions: MockOptions = {}) {
  const playbook = createPlaybook();
  // Near either end of a window a meter shows another pace, or none, so the time of day must not choose the place in it.
  const planResetsAt = Date.now() + 2 * 3_600_000;
  const mock = await startMockApi({ model: playbook.model, planResetsAt, port: await unsharedPort(), ...mockOptions });
  onCleanUp(() => mock.close());
  const settings = { upstream: mock.url, uiDir: builtPath('renderer'), env: bareEnv(), ...options };
  const service = await startTestService(settings);
  return {
    mock,
    playbook,
    service,
    env: settings.env,
    api: createClient(addressOf(service)),
    open: (view?: string, pageOptions?: BrowserContextOptions) => openPage(service, view, pageOptions),
    /** Starts the service again, after `service.close()`, on the same folder and ports. */
    startAgain: () => startTestService({ ...settings, dataDir: service.dataDir, port: service.port }),
    /** A new session, played through its first prompt. */
    async session(prompt: string, steps: Steps = [], clientOptions: Partial<ClientOptions> = {}) {
      const client = new ScriptedClient({ url: service.proxyUrl, ...clientOptions });
      playbook.cue(steps, client.sessionId);
      await client.prompt(prompt);
      return client;
    },
  };
}

/** Polls an element's text: `await expectText(locator).toContain('…')`. */
export function expectText(locator: Locator) {
  return expect.poll(() => locator.textContent());
}

/** What axe-core finds against WCAG 2.2 AA and its own best practices. */
export async function accessibilityFaults(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
