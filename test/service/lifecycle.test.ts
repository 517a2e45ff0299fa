import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { writeRoute } from '../../electron/instance/route.ts';
import { startDetached, stopService } from '../../electron/instance/detached.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { askHealth } from '../../electron/instance/own-routes-client.ts';
import { VERSION } from '../../electron/install/version.ts';
import { listSessions } from '../../electron/store/sessions.ts';
import { withStore } from '../../electron/store/store.ts';
import { createClient } from '../../shared/api/client.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { throwawayFolder } from '../support/folders.ts';
import {
  answerInFull,
  bareUpstream,
  ENDING,
  OPENING,
  open,
  pausingUpstream,
  readReply,
  send,
} from '../support/http.ts';
import { isRunning } from '../support/processes.ts';
import { bareEnv, cleanUp, endOnCleanUp, plateau, spawnService, startTestService } from '../support/service.ts';

afterEach(cleanUp);

const storedCalls = (dataDir: string) =>
  withStore(dataDir, (store) => store.read((db) => listSessions(db, { now: 0, serveStrategy: null })[0]?.calls));

describe('the command line', () => {
  test('prints its version and its help, and exits 2 on a mistake', async () => {
    expect(await plateau(['--version'])).toMatchObject({ code: 0, stdout: `${VERSION}\n` });
    expect(await plateau(['serve', '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--upstream'),
    });
    for (const [mistake, said] of [
      [['sevre'], 'Did you mean serve?'],
      [['serve', '--port', '70000'], 'from 0 to 65535'],
      [['serve', '--strategy', 'magic'], 'auto, project'],
      [['serve', '--data-dir', ''], 'Name a folder'],
      [['serve', '--upstream', 'localhost:4000'], 'starts with http://'],
    ]) {
      expect(await plateau(mistake)).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });
    }
  });
});

describe('serve', () => {
  test('names a busy port or an impossible data folder, with the fix', async () => {
    const other = await bareUpstream((response) => response.end('not Plateau'));
    const { port } = new URL(other.url);
    const busy = await plateau(['serve', '--port', port, '--upstream', other.url]);
    expect(busy).toMatchObject({ code: 1, stdout: '' });
    expect(busy.stderr).toBe(
      `plateau: Port ${port} is in use by another program. Stop it, or choose another port with --port.\n`,
    );
    const file = join(throwawayFolder(), 'a-file');
    writeFileSync(file, '');
    const impossible = await plateau(['serve', '--port', '0', '--upstream', other.url, '--data-dir', join(file, 'x')]);
    expect(impossible.code).toBe(1);
    expect(impossible.stderr).toMatch(/^plateau: Cannot create the data folder .* with --data-dir\.\n$/);
  });

  test('launched twice leaves the first running, and on a signal ends its stream and then itself', async () => {
    const upstream = await pausingUpstream();
    const first = await spawnService({ upstream: upstream.url, args: ['--json'] });
    const second = await plateau(['serve', '--port', '0', '--upstream', upstream.url, '--data-dir', first.dataDir]);
    expect(second).toMatchObject({ code: 3, stderr: expect.stringContaining(`already running on ${first.proxyUrl}`) });

    const reply = await open(first.proxyUrl);
    const exited = first.kill('SIGTERM');
    await expect.poll(() => findService(first.dataDir)).toBeUndefined();
    upstream.finish();
    expect(await readReply(reply)).toMatchObject({ text: OPENING + ENDING, complete: true });
    const { code, stdout } = await exited;
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ proxyUrl: first.proxyUrl, upstream: upstream.url });
    expect(await storedCalls(first.dataDir)).toBe(1);
  });
});

describe('one service a folder', () => {
  test('of several that start at once, exactly one runs', async () => {
    const { url } = await bareUpstream(answerInFull);
    const dataDir = throwawayFolder();
    const starts = await Promise.allSettled([1, 2, 3, 4].map(() => startTestService({ upstream: url, dataDir })));
    expect(starts.flatMap((start) => start.reason?.exitCode ?? [])).toEqual([3, 3, 3]);
  });

  test("a service on the folder's old port is not mistaken for its own", async () => {
    const { url } = await bareUpstream(answerInFull);
    const { dataDir, port, close } = await startTestService({ upstream: url });
    await close();
    await startTestService({ upstream: url, port });
    expect(await findService(dataDir)).toBeUndefined();
    await expect(startTestService({ upstream: url, dataDir, port })).rejects.toThrow('with another data folder');
  });

  test('the app takes over from a headless one and hands back, with no stream cut and no address changed', async () => {
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const upstream = await bareUpstream(async (response, { headers }) => {
      if (headers['x-slow']) response.writeHead(200, { 'content-type': 'text/event-stream' }).write(OPENING);
      else return answerInFull(response);
      await released;
      response.end(ENDING);
    });
    const slow = { headers: { 'x-slow': '1' } };
    const headless = await spawnService({ upstream: upstream.url, args: ['--strategy', 'observe'] });
    const { dataDir, proxyUrl, controlUrl, token } = headless;
    const onHeadless = await open(proxyUrl, slow);

    const app = await startTestService({ dataDir, host: 'app', port: undefined, upstream: undefined });
    expect(app).toMatchObject({ proxyUrl, controlUrl, token });
    expect(app.upstream()).toBe(upstream.url);
    await send(proxyUrl);
    expect(app.calls).toMatchObject([{ status: 200, strategy: 'observe' }]);
    const onApp = await open(proxyUrl, slow);

    const successor = endOnCleanUp(
      await startDetached({ dataDir, takeOver: true, env: bareEnv(), upstream: upstream.url }),
    );
    expect(successor).toMatchObject({ proxyUrl, controlUrl, token, detached: true });
    expect((await send(proxyUrl)).status).toBe(200);

    release();
    for (const reply of [onHeadless, onApp]) expect((await readReply(reply)).text).toBe(OPENING + ENDING);
    expect((await headless.exited).code).toBe(0);
    expect(await app.closed).toBe('taken-over');
    expect(await storedCalls(dataDir)).toBe(4);
    expect(await stopService(dataDir)).toBe(true);
    await expect.poll(() => isRunning(successor.pid)).toBe(false);
  });

  test('closing is not held up by a silent connection, and records a call that it has to cut', async () => {
    const upstream = await pausingUpstream();
    const patient = await startTestService({ upstream: upstream.url });
    await once(
      connect(patient.port, '127.0.0.1').on('error', () => {}),
      'connect',
    );
    await findService(patient.dataDir);
    await patient.close();

    const hasty = await startTestService({ upstream: upstream.url });
    await once(
      (await open(hasty.proxyUrl)).on('error', () => {}),
      'data',
    );
    await hasty.close(0);
    expect(await storedCalls(hasty.dataDir)).toBe(1);
  });

  test('a folder whose small files are all damaged is served and found', async () => {
    const { url } = await bareUpstream(answerInFull);
    const dataDir = throwawayFolder();
    for (const name of ['service.lock', 'service.json', 'upstream.json'])
      writeFileSync(join(dataDir, name), 'x'.repeat(999));
    const { port } = await startTestService({ upstream: url, dataDir });
    expect(await findService(dataDir)).toMatchObject({ port });
  });

  test('a headless one does not displace the app', async () => {
    const { url } = await bareUpstream(answerInFull);
    const { dataDir } = await startTestService({ upstream: url, host: 'app' });
    await expect(startTestService({ upstream: url, dataDir })).rejects.toThrow('The Plateau app is already running');
  });

  test('a detached one that cannot start says why', async () => {
    const { url } = await bareUpstream((response) => response.end());
    const options = { dataDir: throwawayFolder(), port: Number(new URL(url).port), upstream: url, env: bareEnv() };
    await expect(startDetached(options)).rejects.toThrow(/^Port \d+ is in use by another program/);
  });
});

describe('a pass-through service', () => {
  test("keeps a disconnected client's gateway, revives no deleted folder, and gives way to the next service", async () => {
    const gateway = await bareUpstream(answerInFull);
    const dataDir = throwawayFolder();
    writeRoute(dataDir, 'claude', { port: 0, gateway: gateway.url, configDirs: [throwawayFolder()] });
    const { port, proxyUrl, upstream } = await startTestService({ dataDir, upstream: undefined });
    expect(upstream()).toBe(gateway.url);
    writeRoute(dataDir, 'claude', { port: 0, gateway: null, configDirs: [] });

    const options = { dataDir, port: undefined, upstream: undefined };
    const passing = await startTestService({ ...options, takeOver: true, passThrough: true });
    expect(passing.upstream()).toBe(gateway.url);
    await send(proxyUrl);
    expect(passing.calls).toMatchObject([{ status: 200, strategy: 'off' }]);

    rmSync(dataDir, { recursive: true });
    for (const _ of [1, 2]) expect((await send(proxyUrl)).status).toBe(200);
    expect(existsSync(dataDir)).toBe(false);

    await startTestService({ port, upstream: gateway.url });
    expect(await passing.closed).toBe('taken-over');
    expect(await askHealth(port)).toMatchObject({ passThrough: false });
  });
});

describe('the upstream', () => {
  test('is the setting before the displaced gateway, and the setting outlives a lost database', async () => {
    const [gateway, chosen] = [await bareUpstream(answerInFull), await bareUpstream(answerInFull)];
    const dataDir = throwawayFolder();
    writeRoute(dataDir, 'claude', { port: 0, gateway: gateway.url, configDirs: [throwawayFolder()] });
    const service = await startTestService({ dataDir, upstream: undefined });
    expect(service.upstream()).toBe(gateway.url);
    await createClient({ url: service.controlUrl, token: service.token }).call(settingsApi.update, {
      upstream: chosen.url,
    });
    await send(service.proxyUrl);
    expect([gateway.received.length, chosen.received.length]).toEqual([0, 1]);

    rmSync(join(dataDir, 'plateau.db'));
    for (const _ of [1, 2]) await send(service.proxyUrl);
    await service.close();
    writeFileSync(join(dataDir, 'plateau.db'), 'damaged '.repeat(1000));
    await send((await startTestService({ dataDir, upstream: undefined })).proxyUrl);
    expect([gateway.received.length, chosen.received.length]).toEqual([0, 4]);
  });

  test('may not be Plateau itself', async () => {
    const { url } = await bareUpstream(answerInFull);
    const { port, proxyUrl, close } = await startTestService({ upstream: url });
    await close();
    await startTestService({ upstream: proxyUrl, port });
    expect(await send(proxyUrl)).toMatchObject({ status: 508, headers: { 'x-should-retry': 'false' } });
  });
});

describe('the time', () => {
  test('with the replay clock comes from each request', async () => {
    const { url } = await bareUpstream(answerInFull);
    const service = await startTestService({ upstream: url, replayClock: true });
    const dates = ['2026-09-01T10:00:00Z', '2025-02-03T04:05:06Z'].map((date) => new Date(date));
    for (const date of [...dates.map((each) => each.toUTCString()), 'no date'])
      await send(service.proxyUrl, { headers: { date } });
    expect(service.calls.map(({ at }) => at)).toEqual([+dates[0], +dates[1], +dates[1]]);
  });

  test('with the replay clock makes no session old, also for a later service on the real clock', async () => {
    const { url } = await bareUpstream(answerInFull);
    const replay = await startTestService({ upstream: url, replayClock: true });
    await send(replay.proxyUrl, { headers: { date: new Date('2020-01-01').toUTCString() } });
    await replay.close();
    const inTenYears = () => Date.now() + 3650 * 86_400_000;
    for (const [options, kept] of [
      [{ replayClock: true, clock: inTenYears }, 1],
      [{}, 1],
      [{ clock: inTenYears }, undefined],
    ] as const) {
      const { controlUrl, token, close } = await startTestService({
        upstream: url,
        dataDir: replay.dataDir,
        ...options,
      });
      await createClient({ url: controlUrl, token }).call(settingsApi.update, { historyDays: 1 });
      await expect.poll(() => storedCalls(replay.dataDir)).toBe(kept);
      await close();
    }
  });

  test('otherwise ignores the header, and may jump either way under a stream', async () => {
    const upstream = await pausingUpstream();
    let now = Date.UTC(2026, 11, 25);
    const service = await startTestService({ upstream: upstream.url, clock: () => now });
    const reply = await open(service.proxyUrl, { headers: { date: new Date(0).toUTCString() } });
    now = Date.UTC(2031, 0, 1);
    upstream.finish();
    await readReply(reply);
    now = 0;
    await send(service.proxyUrl);
    expect(service.calls.map(({ at }) => at)).toEqual([Date.UTC(2026, 11, 25), 0]);
    expect(service.incidents).toEqual([]);
    expect(await storedCalls(service.dataDir)).toBe(2);
  });
});
