import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { MAX_BODY_BYTES } from '../../electron/control/request.ts';
import { createClient } from '../../shared/api/client.ts';
import { EVERYTHING_CHANGED } from '../../shared/api/events.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { startOfDay } from '../../shared/format.ts';
import { throwawayFolder } from '../support/folders.ts';
import { startLedger, TOKEN } from '../support/ledger.ts';
import { cleanUp, onCleanUp, startTestService } from '../support/service.ts';

afterEach(cleanUp);

const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };

/** Not `fetch`, which would tidy the path and refuse to set `Host`. */
async function send(url, { path = '/api/v1/settings.get', method = 'POST', headers = AUTHORIZED, body = '' } = {}) {
  const [response] = await once(request(url, { path, method, headers, agent: false }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

function listen(api) {
  const heard = { changes: [], links: [] };
  onCleanUp(
    api.subscribe(
      (change) => heard.changes.push(change),
      (state) => heard.links.push(state),
    ),
  );
  return heard;
}

describe('the guards', () => {
  it.each([
    [200, `Bearer ${TOKEN}`],
    [401, undefined],
    [401, 'Bearer '],
    [401, `Bearer ${TOKEN.slice(0, -1)}`],
    [401, `Bearer ${TOKEN}x`],
    [401, TOKEN],
  ])('answer %i to the authorization "%s"', async (status, authorization) => {
    const { url } = await startLedger();
    expect((await send(url, { headers: authorization ? { authorization } : {} })).status).toBe(status);
  });

  it('want the token for events, exports and unknown routes, and never take it from the URL', async () => {
    const { url } = await startLedger();
    for (const name of ['events', 'history.export', 'nothing', `settings.get?token=${TOKEN}`]) {
      expect((await send(url, { path: `/api/v1/${name}`, headers: {} })).status).toBe(401);
    }
  });

  it.each([
    [200, { host: 'localhost:PORT' }],
    [200, { origin: 'http://127.0.0.1:PORT' }],
    [200, { host: 'localhost:PORT', origin: 'http://localhost:PORT' }],
    [403, { host: 'rebound.test:PORT' }],
    [403, { host: '127.0.0.1.rebound.test:PORT' }],
    [403, { host: 'rebound.test:PORT', origin: 'http://rebound.test:PORT' }],
    [403, { origin: 'https://elsewhere.test' }],
    [403, { origin: 'http://127.0.0.1:1' }],
    [403, { origin: 'null' }],
    [403, { host: 'not a host' }],
  ])('answer %i to %j, for the API and the page alike', async (status, named) => {
    const uiDir = throwawayFolder();
    writeFileSync(join(uiDir, 'index.html'), 'page');
    const { url } = await startLedger({ uiDir });
    const headers = { ...AUTHORIZED, ...JSON.parse(JSON.stringify(named).replaceAll('PORT', new URL(url).port)) };
    const answers = [await send(url, { headers }), await send(url, { headers, path: '/', method: 'GET' })];
    expect(answers.map((answer) => answer.status)).toEqual([status, status]);
    expect(answers[0].headers).not.toHaveProperty('access-control-allow-origin');
  });
});

describe('a request', () => {
  const update = '/api/v1/settings.update';

  it.each([
    [404, 'no such route', { path: '/api/v1/constructor' }],
    [404, 'no such route', { path: '/api/v2/settings.get' }],
    [404, 'no such route', { path: '/api/' }],
    [404, 'no such route', { path: '/api/v1/settings.get/' }],
    [405, 'Use POST', { method: 'GET' }],
    [405, 'Use GET.', { path: '/api/v1/events' }],
    [405, 'Use GET or HEAD', { path: '/api' }],
    [400, 'not JSON', { path: update, body: '{"paused":' }],
    [400, 'expected object', { path: update, body: `${'['.repeat(100_000)}${']'.repeat(100_000)}` }],
    [400, 'YYYY-MM-DD', { path: '/api/v1/history.export', body: '{"by":"day","format":"csv","to":"2026-02-30"}' }],
    [200, '"paused":true', { path: update, body: '\uFEFF{"paused": true}\r\n\r\n' }],
  ])('gets %i with "%s"', async (status, said, options) => {
    const { url } = await startLedger();
    expect(await send(url, options)).toMatchObject({ status, body: expect.stringContaining(said) });
  });

  it("leaves Node's own Request and Response in place", async () => {
    const { url } = await startLedger();
    expect(Object.getPrototypeOf(await fetch(url))).toBe(Response.prototype);
  });

  it('is refused for its declared size before its body is sent', async () => {
    const { url } = await startLedger();
    const headers = { ...AUTHORIZED, 'content-length': 1e12 };
    expect(await send(url, { path: update, headers })).toMatchObject({
      status: 413,
      body: expect.stringContaining('4 MB'),
    });
  });

  it('is taken at the limit, and refused one byte past it however it is framed', async () => {
    const { url } = await startLedger();
    const chunked = async (size) => {
      const body = new Blob(['{}'.padEnd(size)]).stream();
      return (await fetch(url + update, { method: 'POST', headers: AUTHORIZED, body, duplex: 'half' })).status;
    };
    expect([await chunked(MAX_BODY_BYTES + 1), await chunked(MAX_BODY_BYTES)]).toEqual([413, 200]);
  });
});

describe('the page', () => {
  async function startWithUi() {
    const root = throwawayFolder();
    mkdirSync(join(root, 'ui/assets'), { recursive: true });
    for (const name of ['ui/index.html', 'ui/assets/app-1a.js', 'outside.js']) writeFileSync(join(root, name), name);
    const { url } = await startLedger({ uiDir: join(root, 'ui') });
    return (path) => send(url, { path, method: 'GET', headers: {} });
  }

  it('is served with no token, under a policy that runs no inline script and allows no frame', async () => {
    const get = await startWithUi();
    const { body, headers } = await get('/');
    expect(body).toBe('ui/index.html');
    expect(headers['content-security-policy']).toMatch(/script-src 'self';.*frame-ancestors 'none'/);
    expect((await get('/assets/app-1a.js?v=1')).headers['content-type']).toContain('text/javascript');
  });

  it.each(['/../outside.js', '/assets/../../outside.js', '/%2e%2e/outside.js', '/..%2foutside.js', '/assets', '/%'])(
    'has nothing at %s',
    async (path) => expect((await (await startWithUi())(path)).status).toBe(404),
  );

  it('says how to build it where it is missing', async () => {
    const { url } = await startLedger({ uiDir: throwawayFolder() });
    expect((await send(url, { path: '/', method: 'GET' })).body).toContain('plateau open');
  });
});

describe('events', () => {
  it('name the sessions that called, join a burst into one, and stop when the calls do', async () => {
    const { api, add, events } = await startLedger();
    const { changes } = listen(api);
    await expect.poll(() => changes).toEqual([EVERYTHING_CHANGED]);
    add({ sessionId: 'a' }, { sessionId: 'b' }, { sessionId: 'a' });
    await expect.poll(() => changes[1]).toEqual({ topics: ['calls'], sessionIds: ['a', 'b'] });
    await api.call(overviewApi.get);
    // Events keep their order, so any other would come with this one or before it.
    events.publish('status');
    await expect.poll(() => changes.slice(2)).toEqual([{ topics: ['status'], sessionIds: [] }]);
  });

  it('tell of midnight with no call to prompt them', async () => {
    const { api } = await startLedger({ clock: () => startOfDay(Date.now(), 1) - 50 });
    const { changes } = listen(api);
    await expect.poll(() => changes).toHaveLength(1);
    await api.call(overviewApi.get);
    await expect.poll(() => changes[1]).toEqual({ topics: ['calls'], sessionIds: null });
  });

  it('reach the other listeners when one throws', async () => {
    const { events, add } = await startLedger();
    const heard = vi.fn();
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const unsubscribe = events.subscribe(() => JSON.parse('{'));
    events.subscribe(heard);
    add({});
    await expect.poll(() => heard).toHaveBeenCalled();
    unsubscribe();
    expect(logged).toHaveBeenCalledWith(expect.any(SyntaxError));
    logged.mockRestore();
  });

  it('stop being sent to a page that has gone', async () => {
    const { api, events } = await startLedger();
    const unsubscribe = vi.fn();
    const subscribe = vi.spyOn(events, 'subscribe').mockReturnValue(unsubscribe);
    const leave = api.subscribe(() => {});
    await expect.poll(() => subscribe).toHaveBeenCalled();
    leave();
    await expect.poll(() => unsubscribe).toHaveBeenCalled();
  });

  it('are given up on with a wrong token', async () => {
    const { url } = await startLedger();
    const { links } = listen(createClient({ url, token: 'stale' }));
    await expect.poll(() => links).toEqual(['refused']);
  });

  it('and calls carry on at the same address after the service restarts', async () => {
    const { url: upstream } = await startLedger();
    const first = await startTestService({ upstream });
    const api = createClient({ url: first.controlUrl, token: first.token });
    const { changes, links } = listen(api);
    await expect.poll(() => links).toEqual(['online']);
    await first.close();
    await expect(api.call(settingsApi.get)).rejects.toMatchObject({ status: 0 });

    await startTestService({ upstream, dataDir: first.dataDir });
    await expect.poll(() => changes).toEqual([EVERYTHING_CHANGED, EVERYTHING_CHANGED]);
    await api.call(settingsApi.update, { paused: true });
    await expect.poll(() => changes.at(-1).topics).toEqual(['settings']);
    expect(links).toEqual(['online', 'offline', 'online']);
  });
});
