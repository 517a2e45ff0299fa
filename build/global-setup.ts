// Vitest runs this once, before the tests that use dist/ or a browser.
import { ensureChromium } from './chromium.ts';
import { ensureBuilt } from './launcher/built.js';

export async function setup(): Promise<void> {
  await ensureBuilt();
  await ensureChromium();
}
