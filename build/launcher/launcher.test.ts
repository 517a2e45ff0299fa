import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { fingerprintOf, packagesOf } from './built.js';
import { withLock } from './lock.js';
import { isSupportedNode } from './node.js';
import { missingFolders, neededFolders } from './locked.js';

const RELAUNCH = new URL('relaunch.js', import.meta.url).href;

/** Runs `program` behind the launcher, in a process group of their own. It must print its id when it is ready. */
async function launched(program: string) {
  const folder = throwawayFolder({
    'parent.mjs': `import { relaunch } from '${RELAUNCH}'; relaunch(process.execPath, ['child.mjs', 'two words']);`,
    'child.mjs': `import { followLauncher } from '${RELAUNCH}'; followLauncher(); ${program}`,
  });
  const parent = spawn(process.execPath, ['parent.mjs'], { cwd: folder, detached: true, env: {} });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const lines: string[] = [];
  const output = createInterface(parent.stdout).on('line', (line) => lines.push(line));
  const ended = once(parent, 'close');
  await once(output, 'line');
  return { parent, lines, ended };
}

const STAY = 'console.log(process.pid); setInterval(() => {}, 1000);';
const COUNT_SIGINTS = `process.on('SIGINT', () => console.log('interrupted')); process.on('SIGTERM', () => setTimeout(process.exit, 200, 7)); ${STAY}`;

describe('a command that is run again on a newer Node', () => {
  it('gets its arguments and input, and gives back its exit code', async () => {
    const { parent, lines, ended } = await launched(`
      console.log(JSON.stringify([process.argv[2], process.env.PLATEAU_RELAUNCHED]));
      process.stdin.pipe(process.stdout);
      process.exitCode = 3;`);
    parent.stdin.end('typed\n');
    expect(await ended).toEqual([3, null]);
    expect(lines).toEqual(['["two words",null]', 'typed']);
  });

  it.each([
    ['to the launcher', 1],
    ['to the whole group, as by Ctrl-C', -1],
  ])('hears each signal once when it is sent %s', async (_, sign) => {
    const { parent, lines, ended } = await launched(COUNT_SIGINTS);
    for (const count of [2, 3]) {
      process.kill(sign * parent.pid!, 'SIGINT');
      await expect.poll(() => lines.length).toBe(count);
    }
    parent.kill('SIGTERM');
    expect(await ended).toEqual([7, null]);
    expect(lines.slice(1)).toEqual(['interrupted', 'interrupted']);
  });

  it('hears two quick Ctrl-Cs twice, also when the launcher is behind', async () => {
    const { parent, lines, ended } = await launched(
      `process.on('message', ({ signal }) => console.log(signal)); ${COUNT_SIGINTS}`,
    );
    for (const count of [2, 3]) {
      process.kill(Number(lines[0]), 'SIGINT');
      await expect.poll(() => lines.length).toBe(count);
    }
    for (const count of [4, 5]) {
      parent.kill('SIGINT');
      await expect.poll(() => lines.length).toBe(count);
    }
    parent.kill('SIGTERM');
    expect(await ended).toEqual([7, null]);
    expect(lines.slice(1)).toEqual(['interrupted', 'interrupted', 'SIGINT', 'SIGINT', 'SIGTERM']);
  });

  it('dies of a signal that it does not handle, and the launcher with it', async () => {
    const { parent, ended } = await launched(STAY);
    parent.kill('SIGTERM');
    expect(await ended).toEqual([null, 'SIGTERM']);
  });

  it('takes the launcher with it when it is killed', async () => {
    const { lines, ended } = await launched(STAY);
    process.kill(Number(lines[0]), 'SIGKILL');
    expect(await ended).toEqual([null, 'SIGKILL']);
  });

  it('is no orphan when the launcher is killed', async () => {
    const { parent, ended } = await launched(COUNT_SIGINTS);
    parent.kill('SIGKILL');
    // The pipes close only when the child, which shares them, has gone too.
    expect(await ended).toEqual([null, 'SIGKILL']);
  });
});

describe('the launcher', () => {
  it('accepts only a Node that runs SQLite and TypeScript', () => {
    const versions = ['18.20.0', '20.20.2', '22.18.0', 'v22.19.0', '23.1.0', '24.0.0', '26.1.0'];
    expect(versions.filter(isSupportedNode)).toEqual(['v22.19.0', '24.0.0', '26.1.0']);
  });

  it('finds packages that are absent or at another version, and this machine’s native ones', () => {
    const here = { os: [process.platform], cpu: [process.arch] };
    const packages = {
      '': { version: '0.1.0' },
      'node_modules/fine': { version: '1.0.0' },
      'node_modules/old': { version: '2.0.0' },
      'node_modules/absent': { version: '1.0.0' },
      'node_modules/native': { version: '1.0.0', optional: true, ...here },
      'node_modules/foreign': { version: '1.0.0', optional: true, ...here, os: ['aix'] },
    };
    const root = throwawayFolder({
      'node_modules/fine/package.json': '{"version":"1.0.0"}',
      'node_modules/old/package.json': '{"version":"1.0.0"}',
    });
    expect(missingFolders(root, packages, neededFolders(packages))).toEqual([
      'node_modules/old',
      'node_modules/absent',
      'node_modules/native',
    ]);
  });

  it('follows a package’s dependencies to the copies that Node would load, and no further', () => {
    const packages = {
      'node_modules/asked': {
        dependencies: { nested: '2' },
        peerDependencies: { peer: '1', unwanted: '1' },
        peerDependenciesMeta: { unwanted: { optional: true } },
      },
      'node_modules/asked/node_modules/nested': { dependencies: { '@shared/top': '1', asked: '1' } },
      'node_modules/nested': {},
      'node_modules/@shared/top': {},
      'node_modules/peer': {},
      'node_modules/unwanted': {},
    };
    expect(neededFolders(packages, ['asked']).map((folder) => folder.replaceAll('node_modules/', ''))).toEqual([
      'asked',
      'asked/nested',
      'peer',
      '@shared/top',
    ]);
  });

  it('asks for no client, test tool or page library to build the command', () => {
    const packages = packagesOf('bundles');
    expect(packages).toEqual(expect.arrayContaining(['esbuild', 'better-sqlite3', 'zod', '@exodus/bytes']));
    expect(packages.filter((name) => /claude-code|codex|electron|vite|react/.test(name))).toEqual([]);
  });

  it('builds again for a changed or renamed source, but not for a test or a new date', () => {
    const fingerprint = (files: Record<string, string>) => fingerprintOf(throwawayFolder(files), ['src']);
    const original = fingerprint({ 'src/a.ts': 'one' });
    expect(fingerprint({ 'src/a.ts': 'one', 'src/a.test.ts': 'test', 'src/.DS_Store': '' })).toBe(original);
    expect(fingerprint({ 'src/a.ts': 'two' })).not.toBe(original);
    expect(fingerprint({ 'src/b.ts': 'one' })).not.toBe(original);
  });

  it('lets one build run at a time, and frees the lock after a failure', async () => {
    const lock = path.join(throwawayFolder(), 'lock');
    const steps: string[] = [];
    const failing = withLock(lock, async () => {
      await nextTurn();
      steps.push('first ends');
      throw new Error('broken');
    });
    await Promise.allSettled([failing, withLock(lock, () => steps.push('second begins'))]);
    expect(steps).toEqual(['first ends', 'second begins']);
  });

  it('takes a lock whose holder was killed', async () => {
    const lock = path.join(throwawayFolder(), 'lock');
    const holder = spawn(process.execPath, ['--version']);
    await once(holder, 'close');
    fs.symlinkSync(String(holder.pid), lock);
    expect(await withLock(lock, () => 'taken')).toBe('taken');
  });
});
