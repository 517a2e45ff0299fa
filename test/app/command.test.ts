import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { DIST, ROOT } from '../../build/launcher/paths.js';
import { copiedFolder } from '../../electron/install/installation.ts';
import { throwawayFolder } from '../support/folders.ts';
import { bareEnv, cleanUp } from '../support/service.ts';
import { checkServes } from './check-serves.ts';

afterEach(cleanUp);

const PLATEAU = path.join(ROOT, 'build/plateau.js');

describe('the built command', () => {
  it('serves a session and its UI', async () => {
    expect((await checkServes(PLATEAU, {})).host).toBe('headless');
  });

  it('loads every command', () => {
    const help = execFileSync(PLATEAU, ['--help'], { env: bareEnv(), encoding: 'utf8' });
    for (const name of ['serve', 'run', 'connect', 'analyze', 'predict', 'experiment', 'demo']) {
      expect(help).toMatch(new RegExp(`^  ${name} `, 'm'));
    }
  });

  it('does not hand the app’s “run as Node” switch down to Claude Code', async () => {
    const bin = throwawayFolder();
    fs.writeFileSync(path.join(bin, 'claude'), '#!/bin/sh\necho "switch=$ELECTRON_RUN_AS_NODE."', { mode: 0o755 });
    const variables = { ELECTRON_RUN_AS_NODE: '1', PATH: `${bin}:${bareEnv().PATH}` };
    await checkServes(PLATEAU, variables, async ({ plateau }) => {
      expect(await plateau('run')).toContain('switch=.');
    });
  });
});

describe('npm start with no Electron', () => {
  it('serves the UI to a browser, and says where and how to send a session through it', async () => {
    // A Mac would fetch Electron. Elsewhere an environment with no display is enough.
    const flags = process.platform === 'darwin' ? ['--browser'] : [];
    const starter = [process.execPath, path.join(ROOT, 'build/task.js'), 'start', ...flags];
    await checkServes(
      PLATEAU,
      {},
      async ({ said }) => {
        await expect.poll(said).toMatch(/http:\/\/127\.0\.0\.1:\d+\/#token=/);
        expect(said()).toContain('serving its UI to a browser');
        expect(said()).toContain(`${PLATEAU} run`);
      },
      starter,
    );
  });
});

describe('the npm package', () => {
  it('holds the launcher, the build and every task file, and no sources', () => {
    const env = { ...bareEnv(), PATH: process.env.PATH };
    const report = execFileSync('npm', ['pack', '--dry-run', '--json', '--offline'], {
      cwd: ROOT,
      env,
      encoding: 'utf8',
    });
    const packed: string[] = JSON.parse(report)[0].files.map((file: { path: string }) => file.path);
    const tasks = fs
      .readdirSync(copiedFolder('tasks'), { recursive: true, encoding: 'utf8' })
      .filter((name) => fs.statSync(path.join(DIST, 'tasks', name)).isFile())
      .map((name) => `dist/tasks/${name}`);
    expect(packed).toEqual(expect.arrayContaining(['build/launcher/node.js', 'dist/renderer/index.html', ...tasks]));
    // Claude Code loads a mod as TypeScript.
    const hooks = fs.readdirSync(path.join(ROOT, 'electron/clients/claude/mod/plugin/hooks'));
    expect(packed.filter((name) => /\.tsx?$|^build\/task\.js/.test(name))).toEqual(
      hooks.filter((name) => /(?<!\.test)\.ts$/.test(name)).map((name) => `dist/mod/hooks/${name}`),
    );
  });
});
