import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { withLock } from './lock.js';
import { ensurePackages } from './packages.js';
import { DIST, IS_CHECKOUT, ROOT, STATE } from './paths.js';
import { SetupError, say } from './report.js';

/** @typedef {keyof typeof PARTS} Part */

/** Each part of the build: what it is made from, and a file that shows it is there. */
const PARTS = {
  bundles: {
    sources: ['electron', 'experiment-tasks', 'shared', 'build', 'package.json', 'package-lock.json'],
    product: 'cli.js',
  },
  renderer: { sources: ['renderer', 'shared', 'build/bundle.ts', 'package-lock.json'], product: 'renderer/index.html' },
};

/** Builds each part of dist/ that is missing, or older than its sources. Any number of processes may ask at once. */
export async function ensureBuilt() {
  if (!IS_CHECKOUT) {
    if (fs.existsSync(path.join(DIST, 'cli.js'))) return;
    throw new SetupError('This package was packed with no build in it. In the checkout, run `npm run pack`.');
  }
  if (staleParts().length === 0) return;
  await ensurePackages();
  await withLock(path.join(STATE, 'build.lock'), async () => {
    for (const { part, fingerprint } of staleParts()) {
      say(`Building the ${part}.`);
      const { buildPart } = await import('../bundle.ts');
      await buildPart(part);
      fs.writeFileSync(stampOf(part), fingerprint);
    }
  });
}

function staleParts() {
  return /** @type {Part[]} */ (Object.keys(PARTS))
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
