// Draws the app's icon and the tray's into build/icons/. The picture is the product's own: a line that levels off.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { chromium } from 'playwright-core';
import { GAUGE_STEPS, imageName, type TrayState } from '../electron/shell/tray-image.ts';
import { findChromium } from './chromium.ts';

const ICONS = path.join(import.meta.dirname, 'icons');

const ICNS_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic13: 256, ic14: 512, ic10: 1024 };

const RISE = 'M1.25 13.25C4.5 13.25 3.5 4 8 4h6.75';
const line = (opacity = 1): string =>
  `<path d="${RISE}" fill="none" stroke="#000" stroke-opacity="${opacity}" stroke-width="2" stroke-linecap="round"/>`;

/** On a 16-point grid, in black alone: macOS uses only the alpha. Each state differs in shape, not just in shade. */
const TRAY: Record<TrayState, string> = {
  idle: line(),
  working: `${line()}<path d="${RISE}a1 1 0 0 1 1 1v8.25a1 1 0 0 1-1 1H1.25z" fill-opacity=".55"/>`,
  paused: `${line(0.45)}<rect x="9" y="8" width="2" height="6" rx=".6"/><rect x="13" y="8" width="2" height="6" rx=".6"/>`,
  trouble: `${line()}<path fill-rule="evenodd" d="M11 6.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9zM10 8h2v3h-2zM10 12h2v2h-2z"/>`,
};

const LOW_RISE = 'M1.25 8.25C4.25 8.25 3.75 2 7.5 2h7.25';

/** The line moves up to make room for a bar, which fills as the tightest limit does. */
function withGauge(state: 'idle' | 'working', step: number): string {
  const rise = `<path d="${LOW_RISE}" fill="none" stroke="#000" stroke-width="2" stroke-linecap="round"/>`;
  const area = `<path d="${LOW_RISE}a1 1 0 0 1 1 1v5.25a1 1 0 0 1-1 1H1.25z" fill-opacity=".55"/>`;
  const bar = `<clipPath id="bar"><rect y="11" width="16" height="4" rx="2"/></clipPath>
    <g clip-path="url(#bar)"><rect width="16" height="16" fill-opacity=".28"/><rect width="${(16 * step) / GAUGE_STEPS}" height="16"/></g>`;
  return rise + (state === 'working' ? area : '') + bar;
}

function trayImages(): Map<string, string> {
  const images = new Map(Object.entries(TRAY).map(([state, shapes]) => [imageName(state as TrayState), shapes]));
  for (const state of ['idle', 'working'] as const) {
    for (let step = 0; step <= GAUGE_STEPS; step++) images.set(imageName(state, step), withGauge(state, step));
  }
  return images;
}

const PLATEAU = 'M232 772C372 772 352 520 520 520H792';

/** Apple's grid: a body of 824 in a canvas of 1024, with room for the shadow. */
const APP = `
  <defs>
    <linearGradient id="body" x2="0" y2="1"><stop stop-color="#1d3447"/><stop offset="1" stop-color="#0c1722"/></linearGradient>
    <linearGradient id="area" x2="0" y2="1"><stop stop-color="#2fc7a6" stop-opacity=".5"/><stop offset="1" stop-color="#2fc7a6" stop-opacity=".03"/></linearGradient>
    <filter id="shadow"><feDropShadow dy="12" stdDeviation="14" flood-opacity=".3"/></filter>
  </defs>
  <rect x="100" y="100" width="824" height="824" rx="185" fill="url(#body)" filter="url(#shadow)"/>
  <g fill="none" stroke-linecap="round">
    <path d="M486 456L668 236" stroke="#8fa6ba" stroke-width="36" stroke-dasharray="0 70"/>
    <path d="${PLATEAU}V800H232z" fill="url(#area)"/>
    <path d="${PLATEAU}" stroke="#3ed3b2" stroke-width="60"/>
  </g>`;

/** Writes a PNG's resolution after its header. macOS wants 144 dpi in a @2x image. */
function withDpi(png: Buffer, dpi: number): Buffer {
  const endOfHeader = 33;
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9);
  chunk.write('pHYs', 4);
  for (const offset of [8, 12]) chunk.writeUInt32BE(Math.round(dpi / 0.0254), offset);
  chunk.writeUInt8(1, 16);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  return Buffer.concat([png.subarray(0, endOfHeader), chunk, png.subarray(endOfHeader)]);
}

/** An icns file, and each image in it, is a four-letter type, a length and the content. */
function icnsBlock(type: string, content: Buffer): Buffer {
  const header = Buffer.alloc(8, type);
  header.writeUInt32BE(header.length + content.length, 4);
  return Buffer.concat([header, content]);
}

const browser = await chromium.launch({ executablePath: findChromium() });

async function draw(shapes: string, grid: number, pixels: number): Promise<Buffer> {
  const page = await browser.newPage({ viewport: { width: pixels, height: pixels } });
  await page.setContent(`<body style="margin:0"><svg style="display:block" viewBox="0 0 ${grid} ${grid}">${shapes}`);
  return page.screenshot({ omitBackground: true }).finally(() => page.close());
}

try {
  fs.mkdirSync(path.join(ICONS, 'tray'), { recursive: true });
  for (const [name, shapes] of trayImages()) {
    const file = path.join(ICONS, 'tray', name);
    fs.writeFileSync(`${file}.png`, withDpi(await draw(shapes, 16, 16), 72));
    fs.writeFileSync(`${file}@2x.png`, withDpi(await draw(shapes, 16, 32), 144));
  }
  const images: Buffer[] = [];
  for (const [type, pixels] of Object.entries(ICNS_SIZES)) images.push(icnsBlock(type, await draw(APP, 1024, pixels)));
  fs.writeFileSync(path.join(ICONS, 'app.icns'), icnsBlock('icns', Buffer.concat(images)));
} finally {
  await browser.close();
}
