// Photographs every screen in both themes, on the demo's traffic through the real proxy.
// Usage: npm run screenshots -- [FOLDER] [--only NAME,NAME]. With no folder it renews the pictures in docs/images/.
// Off a Mac, install the Inter font first: it stands in for the system's.
import { CODEX_PLAN, daysWork, KEY, PLAN, TIGHT_PLAN } from './days-work.ts';
import { mkdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { startDemo } from '../../electron/lab/demo/demo.ts';
import { builtPath } from '../../electron/install/installation.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import type { ServiceInfo } from '../../electron/instance/discovery.ts';
import { createClient } from '../../shared/api/client.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { storeSampleExperiment } from '../experiment/sample.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp, onCleanUp, startTestService } from '../support/service.ts';
import { addressOf, launchBrowser, newPage, settled, urlOf } from './browser.ts';

interface Shot {
  name: string;
  /** Started when it is first needed, so that `--only` is quick. */
  start: () => Promise<{ service: ServiceInfo; sessionId?: string }>;
  /** `ID` stands for the session. */
  view: string;
  prepare?: (page: Page) => Promise<unknown>;
}

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const uiDir = builtPath('renderer');
const browser = await launchBrowser();
onCleanUp(() => browser.close());

function once<T>(start: () => Promise<T>): () => Promise<T> {
  let started: Promise<T> | undefined;
  return () => (started ??= start());
}

async function playDemo() {
  const demo = await startDemo({ dataDir: throwawayFolder(), uiDir });
  onCleanUp(() => demo.close());
  await demo.playEarlierDays();
  await demo.play(0);
  storeSampleExperiment(demo.service.dataDir);
  const { live } = await createClient(addressOf(demo.service)).call(overviewApi.get);
  return { service: demo.service, sessionId: live.toSorted((a, b) => b.calls - a.calls)[0]?.id };
}

async function serve(dataDir = throwawayFolder()) {
  const mock = await startMockApi();
  onCleanUp(() => mock.close());
  return { service: await startTestService({ upstream: mock.url, uiDir, dataDir }) };
}

function listShots(): Shot[] {
  const [demo, unused] = [once(playDemo), once(serve)];
  const played = (name: string, view = `/${name}`, prepare?: Shot['prepare']) => ({ name, start: demo, view, prepare });
  const empty = (name: string, view: string, prepare?: Shot['prepare']) => ({ name, start: unused, view, prepare });
  const busy = (name: string, work: Parameters<typeof daysWork>, prepare?: Shot['prepare']) => {
    const start = async () => serve(await daysWork(...work));
    return { name: `popover-${name}`, start, view: '/popover', prepare };
  };
  const press = (page: Page, name: string) => page.getByRole('button', { name }).click();
  return [
    ...['popover', 'live', 'sessions', 'history', 'advice', 'analysis', 'calibration', 'experiment'].map((name) =>
      played(name),
    ),
    ...['session', 'inspector', 'decisions'].map((name) => played(name, `/${name}/ID`)),
    ...['strategy', 'plan', 'menu-bar', 'prices', 'data'].map((name) =>
      played(`settings-${name}`, `/settings/${name}`),
    ),
    played('settings-price-form', '/settings/prices', (page) => press(page, 'claude-opus-5-6')),
    played('popover-forecast', '/popover', async (page) => {
      await press(page, 'Forecast a task');
      await page.getByRole('textbox').fill('Add CSV export to the orders page, with tests');
      await page.keyboard.press('Enter');
      await page.getByText('Opus').first().waitFor();
    }),
    busy('one', [1, [KEY]]),
    busy('six', [6]),
    busy('pause', [10], (page) => page.getByRole('switch', { name: /pause/ }).click()),
    busy('switch', [6], (page) => page.getByRole('switch', { name: /shop-api/ }).click()),
    busy('twenty', [20, [PLAN, KEY]]),
    busy('two-accounts', [4, [PLAN, TIGHT_PLAN]]),
    busy('two-clients', [6, [PLAN, CODEX_PLAN]]),
    empty('welcome', '/welcome'),
    empty('settings-connection', '/settings/connection', async (page) => {
      await press(page, 'Run checks');
      await page.getByText('Database.').waitFor();
    }),
    ...['popover', 'live', 'history', 'incidents'].map((name) => empty(`${name}-empty`, `/${name}`)),
  ];
}

async function photograph({ start, view, prepare }: Shot, { scale = 1, whole = true } = {}) {
  const { service, sessionId = '' } = await start();
  const page = await newPage(browser, view, { deviceScaleFactor: scale, reducedMotion: 'reduce' });
  await page.goto(urlOf(service, view.replace('ID', sessionId)));
  await settled(page);
  await prepare?.(page);
  const size = page.viewportSize();
  if (whole && size && view !== '/popover') {
    const height = await page.locator('main').evaluate((main) => main.scrollHeight);
    await page.setViewportSize({ ...size, height: Math.max(height, size.height) });
  }
  await settled(page);
  const light = await page.screenshot();
  await page.emulateMedia({ colorScheme: 'dark' });
  await settled(page);
  const dark = await page.screenshot();
  await page.close();
  return { light, dark };
}

/** Sets pictures side by side as windows, with round corners, on a clear background. */
async function frame(pictures: Buffer[], scale: number, path: string) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, deviceScaleFactor: scale });
  const style = `zoom: ${1 / scale}; border-radius: ${12 * scale}px; outline: ${scale}px solid #8885`;
  const images = pictures.map((png) => `<img style="${style}" src="data:image/png;base64,${png.toString('base64')}">`);
  await page.setContent(`<div style="display: inline-flex; gap: 24px; padding: 2px">${images.join('')}</div>`);
  await page.locator('div').screenshot({ path, omitBackground: true });
  await page.close();
}

async function renewDocs(shots: Shot[]) {
  const folder = join(import.meta.dirname, '../../docs/images');
  const take = (name: string, scale: number) =>
    photograph(shots.find((shot) => shot.name === name) as Shot, { scale, whole: false });
  await frame(Object.values(await take('popover', 2)), 2, join(folder, 'popover.png'));
  await frame([(await take('session', 1)).light], 1, join(folder, 'session.png'));
  await frame([(await take('inspector', 1)).dark], 1, join(folder, 'inspector.png'));
  return folder;
}

async function photographAll(shots: Shot[], folder: string) {
  mkdirSync(folder, { recursive: true });
  for (const shot of shots.filter(({ name }) => values.only?.split(',').includes(name) ?? true)) {
    for (const [theme, picture] of Object.entries(await photograph(shot))) {
      await writeFile(join(folder, `${shot.name}-${theme}.png`), picture);
    }
  }
  return folder;
}

try {
  const shots = listShots();
  const [folder] = positionals;
  console.log(`The screenshots are in ${await (folder ? photographAll(shots, folder) : renewDocs(shots))}`);
} finally {
  await cleanUp();
}
