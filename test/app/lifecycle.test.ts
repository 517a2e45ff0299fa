import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import type { MockApi } from '../../electron/lab/mock/server.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { askHealth } from '../../electron/instance/own-routes-client.ts';
import { createClient } from '../../shared/api/client.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { throwawayFolder } from '../support/folders.ts';
import { listen } from '../support/http.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, onCleanUp, spawnService } from '../support/service.ts';
import { launchApp, openApp } from './launch-app.ts';
import { shellWith } from './login-shell.ts';

afterEach(cleanUp);

/** Starts a call whose reply stops halfway. The function that it gives lets the reply end, and waits for it. */
async function streamUnderWay(upstream: MockApi, url: string) {
  const rest = Promise.withResolvers<void>();
  const before = upstream.received.length;
  upstream.inject({ kind: 'stall', until: rest.promise });
  const turn = new ScriptedClient({ url }).prompt('Hello');
  await expect.poll(() => upstream.received.length).toBe(before + 1);
  return () => {
    rest.resolve();
    return turn;
  };
}

const ANSWER = expect.stringMatching(/\w/);

describe('starting', () => {
  it('takes over from a headless service on its port, and cuts no stream', async () => {
    const upstream = await mockApi();
    const home = throwawayFolder();
    const headless = await spawnService({ upstream: upstream.url, dataDir: path.join(home, '.plateau') });
    const finish = await streamUnderWay(upstream, headless.proxyUrl);

    const { service } = await openApp({ upstream: upstream.url, home, port: null });
    expect(service).toMatchObject({ host: 'app', port: headless.port });
    expect(await finish()).toEqual(ANSWER);
    expect((await headless.exited).code).toBe(0);
  });

  it('leaves everything to the first instance', async () => {
    const app = launchApp({ upstream: (await mockApi()).url, system: { isFirstInstance: false } });
    expect(await app.exited).toBe(0);
    expect(fs.readdirSync(app.dataDir)).toEqual(['plateau-profile']);
  });

  it('names a busy port and ends', async () => {
    const upstream = await mockApi();
    const port = Number(new URL(upstream.url).port);
    const app = launchApp({ upstream: upstream.url, port });
    expect(await app.exited).toBe(1);
    expect(app.did()).toContain(`error Plateau could not start: Port ${port} is in use by another program`);
  });

  it('names a port that is no number and ends', async () => {
    const app = launchApp({ upstream: (await mockApi()).url, port: '75x8' });
    expect(await app.exited).toBe(1);
    expect(app.did()).toContain('--port takes a whole number from 0 to 65535, and was given “75x8”');
  });

  it('names a data folder that cannot be made and ends', async () => {
    const home = throwawayFolder();
    fs.writeFileSync(path.join(home, '.plateau'), 'a file');
    const app = launchApp({ upstream: (await mockApi()).url, home });
    expect(await app.exited).toBe(1);
    expect(app.did()).toContain('Cannot create the data folder');
  });

  it('will not serve from a disk image, and offers to move', async () => {
    const system = { exe: '/Volumes/Plateau 0.1.0-arm64/Plateau.app/Contents/MacOS/Plateau', presses: 'Move' };
    const app = launchApp({ upstream: (await mockApi()).url, system });
    await expect.poll(app.did).toContain('move to Applications\n');
    expect(await findService(app.dataDir)).toBeUndefined();
  });
});

describe('quitting', () => {
  it('leaves nothing running when no client has called', async () => {
    const { user, exited, service } = await openApp({ upstream: (await mockApi()).url });
    await user.choose('Quit Plateau');
    expect(await exited).toBe(0);
    expect(await askHealth(service.port)).toBeUndefined();
  });

  it('hands back to a headless service, vanishes at once, and ends only when its stream has', async () => {
    const upstream = await mockApi();
    const { user, exited, service, dataDir, did } = await openApp({ upstream: upstream.url });
    const finish = await streamUnderWay(upstream, service.proxyUrl);

    await user.choose('Quit Plateau');
    await expect.poll(async () => (await user.look()).tray).toBeUndefined();
    expect((await user.look()).windows).toBe(0);
    expect(await findService(dataDir)).toMatchObject({ host: 'headless', port: service.port });
    expect(await new ScriptedClient({ url: service.proxyUrl }).prompt('Hello')).toEqual(ANSWER);

    await user.openAgain('activate');
    await user.openAgain('second-instance');
    expect(await finish()).toEqual(ANSWER);
    expect(await exited).toBe(0);
    expect(did().match(/relaunch/g)).toHaveLength(1);
  });

  it('asks first, and goes on serving, when it cannot hand back', async () => {
    const { user, service, dataDir, did } = await openApp({ upstream: (await mockApi()).url });
    const client = new ScriptedClient({ url: service.proxyUrl });
    await client.prompt('Hello');
    fs.mkdirSync(path.join(dataDir, 'service.log'));
    await user.choose('Quit Plateau');
    await expect.poll(did).toContain('box Running sessions may lose their connection');
    expect(await client.prompt('Again')).toEqual(ANSWER);
    expect((await user.look()).tray).toBeDefined();
  });

  it('does not hold up a logout', async () => {
    const upstream = await mockApi();
    const { user, exited, service } = await openApp({ upstream: upstream.url });
    await new ScriptedClient({ url: service.proxyUrl }).prompt('Hello');
    await user.power('shutdown');
    expect(await exited).toBe(0);
    expect(await askHealth(service.port)).toBeUndefined();
  });

  it('follows its service out when another takes over, and removes nothing', async () => {
    const upstream = (await mockApi()).url;
    const { exited, dataDir, did } = await openApp({ upstream });
    await spawnService({ upstream, dataDir, args: ['--take-over'] });
    expect(await exited).toBe(0);
    expect(did()).not.toMatch(/login item|reveal/);
  });
});

describe('uninstalling', () => {
  it('does nothing if the user cancels', async () => {
    const { user, did, dataDir } = await openApp({ upstream: (await mockApi()).url });
    await user.choose('Uninstall Plateau…');
    await expect.poll(did).toContain('box Uninstall Plateau?');
    expect(await findService(dataDir)).toMatchObject({ host: 'app' });
  });

  it('restores Claude Code’s settings and removes the data, the command and the login item', async () => {
    const app = await openApp({ upstream: (await mockApi()).url, system: { presses: 'Uninstall' } });
    const { user, home, service } = app;
    onCleanUp(async () => {
      const passThrough = await askHealth(service.port);
      if (passThrough) process.kill(passThrough.pid, 'SIGKILL');
    });
    const settings = path.join(home, '.claude', 'settings.json');
    fs.mkdirSync(path.dirname(settings), { recursive: true });
    fs.writeFileSync(settings, '{ "model": "opus" }\n');
    await createClient({ url: service.controlUrl, token: service.token }).call(connectionApi.connect);
    expect(fs.readFileSync(settings, 'utf8')).toContain(service.proxyUrl);
    await user.choose('Launch at Login');
    await user.choose('Install the “plateau” Command…');
    await expect.poll(app.did).toContain('command is installed');

    await user.choose('Uninstall Plateau…');
    expect(await app.exited).toBe(0);
    expect(fs.readdirSync(home, { recursive: true, encoding: 'utf8' }).sort()).toEqual([
      '.claude',
      '.claude/settings.json',
      'bin',
    ]);
    expect(fs.readFileSync(settings, 'utf8')).toBe('{ "model": "opus" }\n');
    expect(app.did()).toMatch(/login item not-registered\nreveal \/Applications\/Plateau.app\n$/);
  });
});

describe('the network', () => {
  /** An upstream that counts its connections. */
  async function countingUpstream() {
    const server = http.createServer((_request, response) => response.end('{}'));
    const counted = { connections: 0 };
    server.keepAliveTimeout = 600_000;
    server.on('connection', () => counted.connections++);
    return Object.assign(counted, { url: `http://127.0.0.1:${await listen(server)}` });
  }

  it('opens new connections after a wake', async () => {
    const upstream = await countingUpstream();
    const { user, service } = await openApp({ upstream: upstream.url });
    const call = async () => (await fetch(`${service.proxyUrl}/v1/models`)).text();
    await call();
    await call();
    const beforeSleep = upstream.connections;
    await user.power('resume');
    await call();
    expect(upstream.connections).toBe(beforeSleep + 1);
  });

  /** A proxy that notes where it is asked to connect, and declines. */
  async function notingProxy() {
    const asked: string[] = [];
    const server = http.createServer().on('connect', (request, socket) => {
      asked.push(request.url!);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    return { asked, host: `127.0.0.1:${await listen(server)}` };
  }

  it('goes through the system’s proxy, and so does the service that it hands back to', async () => {
    const [proxy, { host }] = [await notingProxy(), new URL((await mockApi()).url)];
    const app = await openApp({ upstream: `https://${host}`, system: { proxy: `PROXY ${proxy.host}; DIRECT` } });
    await fetch(`${app.service.proxyUrl}/v1/models`);
    expect(proxy.asked.splice(0)).toContain(host);
    await app.user.choose('Quit Plateau');
    await app.exited;
    await fetch(`${app.service.proxyUrl}/v1/models`);
    expect(proxy.asked).toContain(host);
  });

  it('goes through the proxy that the login shell names, when opened with no shell environment', async () => {
    const [proxy, { host }] = [await notingProxy(), new URL((await mockApi()).url)];
    const SHELL = shellWith(`export HTTPS_PROXY=http://${proxy.host}`);
    const { service } = await openApp({ upstream: `https://${host}`, env: { SHELL } });
    await fetch(`${service.proxyUrl}/v1/models`);
    expect(proxy.asked).toContain(host);
  });
});
