import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { withLock } from './lock.js';
import { directPackages, readLocked } from './locked.js';
import { ensurePackages } from './packages.js';
import { DIST, IS_CHECKOUT, ROOT, STATE } from './paths.js';
import { SetupError, step } from './report.js';

/** @typedef {keyof typeof PARTS} Part */

/** Each part of the build: what it is made from, the tools that make it, and a file that shows it is there. */
const PARTS = {
  bundles: {
    title: 'the command',
    sources: ['electron', 'experiment-tasks', 'shared', 'build', 'package.json', 'package-lock.json'],
    code: ['electron', 'shared'],
    tools: ['esbuild'],
    product: 'cli.js',
  },
  renderer: {
    title: 'the app’s pages',
    sources: ['renderer', 'shared', 'build/bundle.ts', 'package-lock.json'],
    code: ['renderer', 'shared'],
    tools: ['vite', '@vitejs/plugin-react'],
    product: 'renderer/index.html',
  },
};

const ALL_PARTS = /** @type {Part[]} */ (Object.keys(PARTS));

const IMPORTED_PACKAGE = /\b(?:from |import |import\()'((?:@[\w.-]+\/)?[\w.-]+)/g;

/** The commands that give a link to the UI, or write a report with it. A running service serves it once it is built. */
const COMMANDS_WITH_PAGES = ['serve', 'open', 'demo', 'experiment'];

/**
 * The parts that a command needs. Pages that were built before are kept up to date, as a browser may be showing them.
 * @param {string | undefined} command
 * @returns {Part[]}
 */
export function partsFor(command = '') {
  return COMMANDS_WITH_PAGES.includes(command) || fs.existsSync(stampOf('renderer')) ? ALL_PARTS : ['bundles'];
}

/**
 * Builds each of `parts` that is missing from dist/, or older than its sources. Any number of processes may ask at once.
 * @param {Part[]} parts
 */
export async function ensureBuilt(parts = ALL_PARTS) {
  if (!IS_CHECKOUT) {
    if (fs.existsSync(path.join(DIST, 'cli.js'))) return;
    throw new SetupError('This package was packed with no build in it. In the checkout, run `npm run pack`.');
  }
  const stale = staleAmong(parts);
  if (stale.length === 0) return;
  await ensurePackages(stale.flatMap(({ part }) => packagesOf(part)));
  await withLock(path.join(STATE, 'build.lock'), async () => {
    for (const { part, fingerprint } of staleAmong(parts)) {
      const { buildPart } = await import('../bundle.ts');
      await step(`Building ${PARTS[part].title}`, () => buildPart(part));
      fs.writeFileSync(stampOf(part), fingerprint);
    }
  });
}

/**
 * A part's tools, and the packages that its code imports. They are read from the code, so no list can fall behind it.
 * @param {Part} part
 */
export function packagesOf(part) {
  const files = PARTS[part].code.flatMap((folder) => filesIn(path.join(ROOT, folder)));
  const imports = files.flatMap((file) => [...fs.readFileSync(file, 'utf8').matchAll(IMPORTED_PACKAGE)]);
  const named = new Set([...PARTS[part].tools, ...imports.map(([, name]) => name)]);
  // The app's own binary supplies `electron`, so no bundle holds it.
  return Object.keys(directPackages(readLocked(ROOT))).filter((name) => named.has(name) && name !== 'electron');
}

/** @param {Part[]} parts */
function staleAmong(parts) {
  return parts
    .map((part) => ({ part, fingerprint: fingerprintOf(ROOT, PARTS[part].sources) }))
    .filter(({ part, fingerprint }) => {
      const isThere = fs.existsSync(path.join(DIST, PARTS[part].product)) && fs.existsSync(stampOf(part));
      return !isThere || fs.readFileSync(stampOf(part), 'utf8') !== fingerprint;
    });
}

/** @param {Part} part */
function stampOf(part) {
  return path.join(DIST, `.${part}.stamp`);
}

/**
 * A hash of names and contents. Dates would not do: a checkout or a copy changes them all.
 * @param {string} root
 * @param {string[]} sources
 */
export function fingerprintOf(root, sources) {
  const hash = createHash('sha1');
  for (const file of sources.flatMap((source) => filesIn(path.join(root, source)))) {
    hash.update(`${path.relative(root, file)}\0`).update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * @param {string} source
 * @returns {string[]}
 */
function filesIn(source) {
  const stats = fs.statSync(source, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [source] : [];
  return fs
    .readdirSync(source)
    .filter((name) => !/\.test\.tsx?$|^\./.test(name))
    .sort()
    .flatMap((name) => filesIn(path.join(source, name)));
}
