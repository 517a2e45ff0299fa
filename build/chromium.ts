import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { SetupError, say } from './launcher/report.js';
import { aptInstall, findOnPath, runTool } from './programs.ts';

const NO_CHROMIUM = 'Chromium was not found. Install Chromium or Chrome, or set CHROMIUM_PATH to its executable.';

function lookForChromium(): string | undefined {
  const candidates = [
    process.env.CHROMIUM_PATH,
    ...['chromium', 'google-chrome', 'chromium-browser'].map(findOnPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    chromium.executablePath(),
  ];
  return candidates.find((file) => file && fs.existsSync(file));
}

/** The path of the browser that tests, screenshots and icons use. */
export function findChromium(): string {
  const found = lookForChromium();
  if (!found) throw new SetupError(NO_CHROMIUM);
  return found;
}

export async function ensureChromium(): Promise<void> {
  if (lookForChromium()) return;
  say('Installing Chromium.');
  if (!(await aptInstall('chromium'))) await runTool('playwright-core', ['install', '--no-shell', 'chromium']);
  findChromium();
}
