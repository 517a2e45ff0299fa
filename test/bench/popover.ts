// How quickly the popover opens and shows a call, and what it does while idle. Real Chromium, and `serve` as a child.
// Usage: npm run bench:one -- popover [--sessions 1000] [--live 5] [--runs 30] [--idle-seconds 30]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { ensureBuilt } from '../../build/launcher/built.js';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { formatCount } from '../../shared/format.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp, onCleanUp, spawnService, startTestService } from '../support/service.ts';
import { launchBrowser, newPage, setHidden, urlOf } from '../ui/browser.ts';

const { values } = parseArgs({
  options: {
    sessions: { type: 'string', default: '1000' },
    live: { type: 'string', default: '5' },
    runs: { type: 'string', default: '30' },
    'idle-seconds': { type: 'string', default: '30' },
  },
});
const [sessions, live, runs] = [Number(values.sessions), Number(values.live), Number(values.runs)];
const HOUR_MS = 3_600_000;

/** Comparable between this process and the page. */
const wallClock = () => performance.timeOrigin + performance.now();

/** Runs in the page, before its own scripts. Resolves at the first paint that shows the text. */
function installWatcher() {
  const shownAt = (text: string) =>
    new Promise((resolve) => {
      const look = () => {
        if (!document.body?.textContent.includes(text)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
      };
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, characterData: true });
      look();
    });
  Object.assign(window, { shownAt, firstShown: shownAt('Saved today') });
}

async function storeSessions(dataDir: string, upstream: string) {
  let hoursAgo = 0;
  const service = await startTestService({ dataDir, upstream, clock: () => Date.now() - hoursAgo * HOUR_MS });
  for (let index = 0; index < sessions; index++) {
    hoursAgo = index < sessions - live + 1 ? 2 + (sessions - index) / 2 : 0;
    const client = new ScriptedClient({
      url: service.proxyUrl,
      project: `/work/app-${index % 20}`,
      preambleLength: 400,
    });
    await client.prompt(`Task number ${index}`);
  }
  await service.close(0);
}

async function report(name: string, measure: () => Promise<number>) {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    await sleep(200);
    times.push(await measure());
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => quantile(times, share).toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, p95 ${at(0.95)} ms, worst ${at(1)} ms`);
}

async function watchIdle(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const busySeconds = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
  await sleep(1000);
  let requests = 0;
  page.on('request', () => requests++);
  const before = await busySeconds();
  await sleep(Number(values['idle-seconds']) * 1000);
  const busyMs = ((await busySeconds()) - before) * 1000;
  console.log(`Open and idle for ${values['idle-seconds']} s: ${requests} requests, ${busyMs.toFixed(0)} ms of work`);
}

try {
  await ensureBuilt();
  const mock = await startMockApi({ keep: false });
  onCleanUp(() => mock.close());
  const dataDir = throwawayFolder();
  await storeSessions(dataDir, mock.url);
  const service = await spawnService({ dataDir, upstream: mock.url });
  const client = new ScriptedClient({ url: service.proxyUrl, project: '/work/measured' });
  await client.prompt('The measured session');
  const nextText = () => formatCount(client.sent.length + 1, 'call');

  const browser = await launchBrowser();
  onCleanUp(() => browser.close());
  const page = await newPage(browser, '/popover');
  await page.addInitScript(installWatcher);
  const watchFor = (text: string) => page.evaluate(`void (window.watched = shownAt(${JSON.stringify(text)}))`);
  console.log(`${formatCount(sessions + 1)} stored sessions, ${live} of them live, ${runs} runs each`);

  await report('First load of the page, which the app does at launch', async () => {
    await page.goto('about:blank');
    await page.goto(urlOf(service, '/popover'));
    return page.evaluate<number>('firstShown.then((at) => at - performance.timeOrigin)');
  });
  // An open row shows its count of calls.
  await page.getByRole('button', { name: 'The measured session' }).click();
  await report('From a reply’s last byte to its call on screen', async () => {
    await watchFor(nextText());
    await client.prompt('Go on');
    const repliedAt = wallClock();
    return (await page.evaluate<number>('watched')) - repliedAt;
  });
  await report('From opening to current figures, after a call made while hidden', async () => {
    await page.evaluate(setHidden, true);
    await watchFor(nextText());
    await client.prompt('Go on');
    await sleep(200);
    const openedAt = wallClock();
    await page.evaluate(setHidden, false);
    return (await page.evaluate<number>('watched')) - openedAt;
  });
  await watchIdle(page);
} finally {
  await cleanUp();
}
