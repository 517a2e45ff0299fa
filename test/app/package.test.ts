// Electron's real binary is not needed: electron-builder lays the app out around four empty files.
import fs from 'node:fs';
import path from 'node:path';
import { extractAll, listPackage } from '@electron/asar';
import { validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { Arch, build, Platform } from 'electron-builder';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { appConfig } from '../../build/app-config.ts';
import { ROOT } from '../../build/launcher/paths.js';
import { copiedFolder } from '../../electron/install/installation.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';
import { pastWork } from '../support/transcripts.ts';
import { checkMod, checkServes } from './check-serves.ts';

const plistOf = (executable: string) =>
  `<?xml version="1.0"?><plist version="1.0"><dict><key>CFBundleExecutable</key><string>${executable}</string></dict></plist>`;
const filesIn = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => fs.statSync(path.join(folder, name)).isFile())
    .sort();

let output: string;
const contentsOf = (folder: string) => path.join(output, folder, 'Plateau.app', 'Contents');

beforeAll(async () => {
  const electronDist = throwawayFolder();
  output = throwawayFolder();
  writeFiles(path.join(electronDist, 'Electron.app/Contents'), {
    'Info.plist': plistOf('Electron'),
    'MacOS/Electron': '',
    'Resources/.keep': '',
    'Frameworks/Electron Helper.app/Contents/Info.plist': plistOf('Electron Helper'),
    'Frameworks/Electron Helper.app/Contents/MacOS/Electron Helper': '',
  });
  // Fuses, languages and a signature need the real framework.
  const { electronFuses: _fuses, electronLanguages: _languages, ...config } = appConfig({});
  await build({
    projectDir: ROOT,
    targets: Platform.MAC.createTarget('dir', Arch.arm64, Arch.x64),
    config: {
      ...config,
      electronDist,
      directories: { ...config.directories, output },
      mac: { ...config.mac, identity: null },
    },
    publish: 'never',
  });
}, 300_000);
afterAll(cleanUp);

describe.each(['mac-arm64', 'mac'])('the packaged app in %s', (folder) => {
  it('has no Dock icon, needs macOS 13, and carries its icon and the hash of its code', () => {
    const plist = fs.readFileSync(path.join(contentsOf(folder), 'Info.plist'), 'utf8').replace(/>\s+</g, '><');
    expect(plist).toContain('<key>LSUIElement</key><true/>');
    expect(plist).toContain('<key>NSLocalNetworkUsageDescription</key>');
    expect(plist).toContain('<key>LSMinimumSystemVersion</key><string>13.0</string>');
    expect(plist).toMatch(/ElectronAsarIntegrity.*<string>[0-9a-f]{64}<\/string>/);
    const icon = fs.readFileSync(path.join(contentsOf(folder), 'Resources/icon.icns'));
    expect(icon.equals(fs.readFileSync(path.join(ROOT, 'build/icons/app.icns')))).toBe(true);
  });

  it('holds the bundles, the UI and SQLite for a Mac, and no sources or other packages', () => {
    const resources = path.join(contentsOf(folder), 'Resources');
    const packed = listPackage(path.join(resources, 'app.asar'), { isPack: false });
    const products = [
      'main.js',
      'cli.js',
      'analysis-worker.js',
      'analysis-process.js',
      'entry/worker.js',
      'entry/process.js',
      'store-worker.js',
      'renderer/index.html',
      'report/report.js',
    ];
    expect(packed).toEqual(expect.arrayContaining(products.map((name) => `/dist/${name}`)));
    expect(packed.filter((name) => /^\/node_modules\/[^/]+$/.test(name))).toEqual(['/node_modules/better-sqlite3']);
    expect(packed.filter((name) => /\.(ts|tsx|c|cpp|stamp)$/.test(name))).toEqual([]);
    const natives = filesIn(path.join(resources, 'app.asar.unpacked')).filter((name) => name.endsWith('.node'));
    expect(natives.map((name) => path.basename(name))).toEqual(['darwin-arm64.node', 'darwin-x64.node']);
  });

  it.each(['tasks', 'tray', 'mod'] as const)('has every file of the %s folder, outside the archive', (name) => {
    expect(filesIn(path.join(contentsOf(folder), 'Resources', name))).toEqual(filesIn(copiedFolder(name)));
  });
});

describe('the command inside the app', () => {
  it('serves a session and connects Claude Code, through a link and with no Node on the PATH', async () => {
    // Node stands in for the app's binary. It cannot read an asar, so that becomes a folder of the same name.
    const contents = path.join(throwawayFolder(), "Jo's Apps", 'Plateau.app', 'Contents');
    fs.cpSync(contentsOf('mac'), contents, { recursive: true });
    const archive = path.join(contents, 'Resources/app.asar');
    fs.rmSync(archive);
    extractAll(path.join(contentsOf('mac'), 'Resources/app.asar'), archive);
    const prebuilds = 'node_modules/better-sqlite3/prebuilds';
    fs.cpSync(path.join(ROOT, prebuilds), path.join(archive, prebuilds), { recursive: true });
    const binary = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' "$@"`;
    fs.writeFileSync(path.join(contents, 'MacOS/Plateau'), binary);
    fs.chmodSync(path.join(contents, 'MacOS/Plateau'), 0o755);

    const bin = throwawayFolder();
    const command = path.join(bin, 'plateau');
    fs.symlinkSync(path.relative(bin, path.join(contents, 'Resources/bin/plateau')), command);
    await checkServes(command, { PATH: bin }, async ({ plateau, home }) => {
      const transcripts = throwawayFolder(pastWork({ sessions: 1 }));
      expect(JSON.parse(await plateau('analyze', transcripts, '--json')).filesRead).toBe(1);
      await plateau('connect', '--yes');
      const written = filesIn(path.join(home, '.claude')).map((name) =>
        fs.readFileSync(path.join(home, '.claude', name)),
      );
      expect(written.join()).toContain('Plateau.app/Contents/Resources/bin/plateau');
      expect(written.join()).not.toContain(process.execPath);
      await checkMod(plateau, home);
      expect(fs.readFileSync(path.join(home, '.plateau/plateau-mod/plateau.json'), 'utf8')).toContain(
        'Resources/bin/plateau',
      );
    });
  });
});

describe('the packaging configuration', () => {
  it.each([{}, { CSC_LINK: 'certificate.p12' }])('is valid, fuses included, with the environment %o', async (env) => {
    await expect(validateConfiguration(appConfig(env), { isEnabled: false } as never)).resolves.toBeUndefined();
  });

  it('signs ad hoc with no certificate, and never falls back on that when it has one', () => {
    expect(appConfig({}).mac).toMatchObject({
      identity: '-',
      sign: expect.any(Function),
      hardenedRuntime: false,
      notarize: false,
    });
    const { mac } = appConfig({ CSC_NAME: 'A Developer' });
    expect([mac?.identity, mac?.hardenedRuntime, mac?.forceCodeSigning]).toEqual([undefined, undefined, true]);
  });
});
