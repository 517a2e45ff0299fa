import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test } from 'vitest';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { LIMITS, MB } from '../../electron/proxy/limits.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { runPrefix } from '../../electron/instance/run-link.ts';
import { throwawayFolder } from '../support/folders.ts';
import { answerInFull, bareUpstream, open, pausingUpstream, readReply, send } from '../support/http.ts';
import { cleanUp, plateau, spawnService, startTestService } from '../support/service.ts';

afterEach(cleanUp);

describe("the proxy's port", () => {
  test('serves local clients, and refuses a foreign Host or Origin', async () => {
    const upstream = await bareUpstream(answerInFull);
    const { proxyUrl, port } = await startTestService({ upstream: upstream.url });
    for (const headers of [{}, { host: `localhost:${port}` }, { host: `[::1]:${port}` }, { origin: proxyUrl }]) {
      expect((await send(proxyUrl, { headers })).status).toBe(200);
    }
    for (const headers of [
      { host: `rebound.example:${port}` },
      { host: `127.0.0.1.example:${port}` },
      { origin: 'https://page.example' },
      { origin: `http://127.0.0.1:${port + 1}` },
      { origin: 'null' },
    ]) {
      expect((await send(proxyUrl, { headers })).status).toBe(403);
      expect((await send(proxyUrl, { headers, method: 'GET', path: '/_plateau/health' })).status).toBe(403);
    }
    expect(upstream.received).toHaveLength(4);
  });

  test('stops the service only for its token', async () => {
    const { url } = await bareUpstream(answerInFull);
    const { proxyUrl, token, dataDir, closed } = await startTestService({ upstream: url });
    const tell = async (route: string, headers = {}) =>
      (await send(proxyUrl, { path: `/_plateau/${route}`, headers })).status;
    for (const route of ['stop', 'release', 'hold', 'let-go']) {
      expect([await tell(route), await tell(route, { authorization: `Bearer ${token}x` })]).toEqual([401, 401]);
    }
    expect(await findService(dataDir)).toBeDefined();
    expect(await tell('stop', { authorization: `Bearer ${token}` })).toBe(200);
    expect(await closed).toBe('closed');
  });

  test('sends a call elsewhere only on a link signed with the token', async () => {
    const [usual, other] = [await bareUpstream(answerInFull), await bareUpstream(answerInFull)];
    const { proxyUrl, token } = await startTestService({ upstream: usual.url });
    const run = { id: 'run-1', gateway: `${other.url}/team` };
    expect((await send(proxyUrl + runPrefix('another token', run))).status).toBe(403);
    const [asProxy] = await once(request(proxyUrl, { path: `${other.url}/v1/models` }).end(), 'response');
    expect((await readReply(asProxy)).status).toBe(400);
    expect((await send(proxyUrl + runPrefix(token, run))).status).toBe(200);
    expect(other.received.map((each) => each.request.url)).toEqual(['/team/v1/messages?beta=true']);
    expect(usual.received).toEqual([]);
  });
});

describe('a request past a limit', () => {
  async function limited(limits = {}) {
    const upstream = await pausingUpstream();
    return { ...(await startTestService({ upstream: upstream.url, limits: { ...LIMITS, ...limits } })), upstream };
  }

  test('on size is refused on its declared length, before its body has come', async () => {
    const { proxyUrl, incidents } = await limited();
    const call = request(`${proxyUrl}/v1/messages`, {
      method: 'POST',
      headers: { 'content-length': LIMITS.bodyBytes + 1 },
    });
    call.on('error', () => {}).flushHeaders();
    const reply = await readReply((await once(call, 'response'))[0]);
    expect(reply.status).toBe(413);
    expect(JSON.parse(reply.text).error).toEqual({
      type: 'request_too_large',
      message: expect.stringContaining('200 MB'),
    });
    expect(incidents).toMatchObject([{ kind: 'limit' }]);
  });

  test.each([
    ['with its length declared', {}, (body) => body],
    ['in chunks', { 'transfer-encoding': 'chunked' }, (body) => body],
    ['compressed', { 'content-encoding': 'gzip' }, gzipSync],
  ])('on size is refused %s, and one byte less passes', async (_, headers, encode) => {
    const { proxyUrl, upstream } = await limited({ bodyBytes: MB });
    upstream.finish();
    expect((await send(proxyUrl, { headers, body: encode(Buffer.alloc(MB + 1, ' ')) })).status).toBe(413);
    expect((await send(proxyUrl, { headers, body: encode(Buffer.alloc(MB, ' ')) })).status).toBe(200);
    expect(upstream.received).toHaveLength(1);
  });

  test('on nesting is refused, and the service carries on', async () => {
    const { proxyUrl, upstream } = await limited();
    upstream.finish();
    const deep = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
    const messages = `[{"role":"user","content":[{"type":"text","text":"Hi","deep":${deep}}]}]`;
    const reply = await send(proxyUrl, {
      body: `{"model":"claude-opus-5-6","tools":[{"name":"Read"}],"messages":${messages}}`,
    });
    expect(reply).toMatchObject({ status: 400, text: expect.stringMatching(/nest/i) });
    expect((await send(proxyUrl)).status).toBe(200);
  });

  test.each([
    ['connections', { connections: 2 }, 'limit of 2 connections'],
    ['the memory that all bodies share', { heldBytes: MB }, 'limit of 1 MB of requests'],
  ])('on %s is told to try again, and passes once others have ended', async (_, limits, said) => {
    const { proxyUrl, upstream } = await limited(limits);
    const call = { body: Buffer.alloc(MB / 2, ' ') };
    const streams = [await open(proxyUrl, call), await open(proxyUrl, call)];
    const refused = await send(proxyUrl, call);
    expect(refused).toMatchObject({
      status: 503,
      headers: { 'x-should-retry': 'true' },
      text: expect.stringContaining(said),
    });
    upstream.finish();
    for (const stream of streams) expect((await readReply(stream)).complete).toBe(true);
    await expect.poll(async () => (await send(proxyUrl, call)).status).toBe(200);
  });

  test('is not one as large as the client has been seen to send', async () => {
    const { proxyUrl, upstream } = await limited();
    upstream.finish();
    const body = JSON.stringify({
      model: 'claude-opus-5-6',
      messages: [{ role: 'user', content: 'x'.repeat(44 * MB) }],
    });
    expect((await send(proxyUrl, { body })).status).toBe(200);
    expect(upstream.received[0].body.length).toBe(body.length);
  });
});

test("no credential reaches the disk, a log or an export, and every file is its owner's alone", async () => {
  const secrets = ['sk-dummy-4f9c1e7a', 'oauth-dummy-77d2b0', 'gateway-dummy-a81c', 'query-dummy-05be'];
  const upstream = await bareUpstream((response, { headers }) => {
    if (headers['x-case'] === 'reset') return response.destroy();
    if (headers['x-case'] !== 'quote') return answerInFull(response);
    const message = `Invalid \`signature\` in \`thinking\` block for ${String(headers['x-api-key'])} ${headers.authorization}`;
    response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
  });
  const dataDir = join(throwawayFolder(), 'data');
  const wrapper = ['sh', '-c', 'umask 0; exec "$@"', 'sh'];
  const service = await spawnService({ upstream: upstream.url, dataDir, wrapper, args: ['--strategy', 'project'] });
  const client = new ScriptedClient({ url: service.proxyUrl });
  client.type('Hello');
  for (const kind of ['whole', 'quote', 'reset']) {
    const credentials = {
      'x-api-key': secrets[0],
      authorization: `Bearer ${secrets[1]}`,
      'x-gateway-token': secrets[2],
    };
    const call = { path: `/v1/messages?key=${secrets[3]}`, body: JSON.stringify(client.body()) };
    await send(service.proxyUrl, { ...call, headers: { ...credentials, 'x-case': kind } });
  }
  const exported = await plateau(['export', '--data-dir', dataDir]);
  const { stdout, stderr } = await service.kill();

  const paths = ['.', ...readdirSync(dataDir, { recursive: true })].map((name) => join(dataDir, name));
  const stored = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'latin1'));
  const everything = [...stored, stdout, stderr, exported.stdout].join();
  expect(everything).toContain('session-1');
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  expect(stdout + stderr).not.toContain(service.token);
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});
