// Installs Plateau as a user would, into throwaway prefixes, and checks that it serves a session and its UI.
// Usage: npm run check:install -- [tarball] [git]. The git route installs the last commit.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { downloadNode } from '../../build/launcher/node.js';
import { ROOT } from '../../build/launcher/paths.js';
import { findOnPath } from '../../build/programs.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';
import { checkMod, checkServes } from './check-serves.ts';

const NODE_MAJORS = [20, 24];
/** The settings that `npm run` hands down would tie the installs to this checkout. */
const OUTSIDE = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));

const ROUTES: Record<string, () => string[]> = {
  tarball() {
    const folder = throwawayFolder();
    execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT });
    return fs.readdirSync(folder).map((name) => path.join(folder, name));
  },
  git: () => ['--install-links', `git+${pathToFileURL(ROOT).href}`],
};

/** A PATH on which `node` is of that version, and which has npm. */
async function pathWithNode(major: number) {
  const bin = path.dirname(await downloadNode(throwawayFolder(), major));
  fs.symlinkSync(fs.realpathSync(findOnPath('npm')!), path.join(bin, 'npm'));
  return `${bin}:/usr/bin:/bin`;
}

async function check(source: string[], PATH: string) {
  const prefix = throwawayFolder();
  const args = ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', '--loglevel=error', ...source];
  execFileSync('npm', args, { cwd: prefix, env: { ...OUTSIDE, PATH } });
  await checkServes(path.join(prefix, 'bin', 'plateau'), { PATH }, async ({ plateau, home }) => {
    assert.ok(JSON.parse(await plateau('predict', '--json', 'Fix the failing test')).models.length > 0);
    await checkMod(plateau, home);
  });
}

const routes = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROUTES);
assert.ok(
  routes.every((route) => route in ROUTES),
  `The routes are: ${Object.keys(ROUTES).join(', ')}.`,
);
try {
  const paths = await Promise.all(NODE_MAJORS.map(async (major) => ({ major, PATH: await pathWithNode(major) })));
  for (const route of routes) {
    const source = ROUTES[route]!();
    for (const { major, PATH } of paths) {
      await check(source, PATH);
      console.log(`ok: ${route} on Node ${major} serves a session and its UI, and its mod loads`);
    }
  }
} finally {
  await cleanUp();
}
