import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Link } from '../../electron/proxy/link.ts';
import { throwawayFolder } from '../support/folders.ts';
import { answerInFull, bareUpstream, ENDING, listen, OPENING, send } from '../support/http.ts';
import { bareEnv, cleanUp, spawnService, startTestService } from '../support/service.ts';

afterEach(cleanUp);

function makeCertificate(subject: string) {
  const folder = throwawayFolder();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const names = `subjectAltName=DNS:${subject}`;
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', `/CN=${subject}`];
  execFileSync('openssl', [...request, '-addext', names, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { files: { key, cert }, key: readFileSync(key), cert: readFileSync(cert) };
}

/** An API whose certificate no system trusts, and a proxy that tunnels to it and notes what it was asked for. */
async function corporateNetwork({ login = '', clientCertificate = undefined as Buffer | undefined } = {}) {
  const { key, cert, files } = makeCertificate('localhost');
  const tls = { key, cert, ca: clientCertificate, requestCert: clientCertificate !== undefined };
  const port = await listen(createSecureServer(tls, (_, response) => answerInFull(response)));
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    client.on('error', () => {});
    const given = Buffer.from(headers['proxy-authorization']?.slice('Basic '.length) ?? '', 'base64').toString();
    if (given !== login) return client.end('HTTP/1.1 407 Who are you\r\ncontent-length: 0\r\n\r\n');
    tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client);
  });
  const proxyHost = `127.0.0.1:${await listen(proxy)}`;
  const variables = { HTTPS_PROXY: `http://${proxyHost}`, NODE_EXTRA_CA_CERTS: files.cert };
  return { upstream: `https://localhost:${port}`, authority: `localhost:${port}`, tunnels, proxyHost, variables };
}

describe('a corporate proxy and a private certificate authority', () => {
  test('are taken from the environment, and one tunnel serves many calls', async () => {
    const { upstream, authority, tunnels, variables } = await corporateNetwork();
    const { proxyUrl } = await spawnService({ upstream, env: variables });
    for (const _ of [1, 2, 3]) expect((await send(proxyUrl)).text).toBe(OPENING + ENDING);
    expect(tunnels).toEqual([authority]);
  });

  test('give a request its tunnel only after the handshake, whose bytes Node would take for a spoilt socket', async () => {
    const { upstream, variables } = await corporateNetwork();
    const ca = readFileSync(variables.NODE_EXTRA_CA_CERTS);
    const request = new Link(new URL(upstream), new URL(variables.HTTPS_PROXY), { ca }).request('GET', '/', []).end();
    const [socket] = await once(request, 'socket');
    expect(socket.authorized).toBe(true);
    (await once(request, 'response'))[0].resume();
  });

  test("with no shell environment are taken from Claude Code's settings", async () => {
    const { upstream, tunnels, variables } = await corporateNetwork();
    const env = bareEnv();
    mkdirSync(env.CLAUDE_CONFIG_DIR);
    writeFileSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), `\uFEFF${JSON.stringify({ env: variables })}\r\n`);
    const { proxyUrl } = await startTestService({ upstream, env, host: 'app' });
    expect((await send(proxyUrl)).status).toBe(200);
    expect(tunnels).toHaveLength(1);
  });

  test('are asked of the system where no variable names a proxy, and again after a wake', async () => {
    const { upstream, tunnels, proxyHost, variables } = await corporateNetwork();
    const answers = ['DIRECT', `PROXY ${proxyHost}; DIRECT`];
    const env = { ...bareEnv(), NODE_EXTRA_CA_CERTS: variables.NODE_EXTRA_CA_CERTS };
    const service = await startTestService({ upstream, env, resolveProxy: async () => answers.shift() });
    expect([(await send(service.proxyUrl)).status, tunnels.length]).toEqual([200, 0]);
    service.resetConnections();
    expect([(await send(service.proxyUrl)).status, tunnels.length]).toEqual([200, 1]);
  });

  test('are left out for a host in NO_PROXY, and for a gateway on this machine', async () => {
    const { upstream, tunnels, variables } = await corporateNetwork();
    const exempt = await startTestService({
      upstream,
      env: { ...bareEnv(), ...variables, no_proxy: 'a.test,localhost' },
    });
    const gateway = await bareUpstream(answerInFull);
    const local = await startTestService({ upstream: gateway.url, env: { ...bareEnv(), ...variables } });
    for (const { proxyUrl } of [exempt, local]) expect((await send(proxyUrl)).status).toBe(200);
    expect(tunnels).toEqual([]);
  });

  test('ask the proxy itself for an upstream that is plain http', async () => {
    const proxy = await bareUpstream(answerInFull);
    const env = { ...bareEnv(), HTTP_PROXY: proxy.url.replace('://', '://dev:word@') };
    const { proxyUrl } = await startTestService({ upstream: 'http://gateway.test/team', env });
    expect((await send(proxyUrl)).status).toBe(200);
    expect(proxy.received[0].request).toMatchObject({
      url: 'http://gateway.test/team/v1/messages?beta=true',
      headers: { host: 'gateway.test', 'proxy-authorization': `Basic ${btoa('dev:word')}` },
    });
  });

  test("use the proxy's password and never show it", async () => {
    const { upstream, proxyHost, variables } = await corporateNetwork({ login: 'dev:p@ss-word' });
    const withLogin = (login: string) =>
      startTestService({ upstream, env: { ...bareEnv(), ...variables, HTTPS_PROXY: `http://${login}@${proxyHost}` } });
    expect((await send((await withLogin('dev:p%40ss-word')).proxyUrl)).status).toBe(200);
    const wrong = await withLogin('dev:wrong-word');
    const reply = await send(wrong.proxyUrl);
    expect(reply).toMatchObject({ status: 502, headers: { 'x-should-retry': 'false' } });
    expect(reply.text).toContain(`through the proxy ${proxyHost}: the proxy answered 407. Put your user name`);
    expect(JSON.stringify([reply.text, wrong.incidents])).not.toContain('wrong-word');
  });

  test("come with the user's client certificate", async () => {
    const { cert, files } = makeCertificate('developer');
    const { upstream, variables } = await corporateNetwork({ clientCertificate: cert });
    const identity = { CLAUDE_CODE_CLIENT_CERT: files.cert, CLAUDE_CODE_CLIENT_KEY: files.key };
    const known = await startTestService({ upstream, env: { ...bareEnv(), ...variables, ...identity } });
    const unknown = await startTestService({ upstream, env: { ...bareEnv(), ...variables } });
    expect([(await send(known.proxyUrl)).status, (await send(unknown.proxyUrl)).status]).toEqual([200, 502]);
  });

  test('when set up wrongly give the cause and the fix at once', async () => {
    const { upstream, variables } = await corporateNetwork();
    for (const [mistake, said] of [
      [{ NODE_EXTRA_CA_CERTS: '' }, /certificate is not trusted.*set NODE_EXTRA_CA_CERTS/],
      [{ NODE_EXTRA_CA_CERTS: join(throwawayFolder(), 'none.pem') }, /NODE_EXTRA_CA_CERTS names a file that cannot/],
      [{ HTTPS_PROXY: 'socks5://127.0.0.1' }, /not an http:\/\/ or https:\/\/ URL/],
    ] as const) {
      const { proxyUrl } = await startTestService({ upstream, env: { ...bareEnv(), ...variables, ...mistake } });
      const reply = await send(proxyUrl);
      expect(reply).toMatchObject({ status: 502, headers: { 'x-should-retry': 'false' } });
      expect(reply.text).toMatch(said);
    }
  });
});

test('after a sleep, a call does not go down a pooled connection that may be dead', async () => {
  const upstream = await bareUpstream(answerInFull);
  const { proxyUrl } = await startTestService({ upstream: upstream.url });
  await send(proxyUrl);
  await send(proxyUrl);
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await send(proxyUrl)).status).toBe(200);
  const [first, second, afterSleep] = upstream.received.map(({ request }) => request.socket);
  expect(second).toBe(first);
  expect(afterSleep).not.toBe(first);
});

test('a proxy that never answers is given up on, with the cause', async () => {
  const silent = createServer().on('connect', () => vi.advanceTimersByTime(20_000));
  const env = { ...bareEnv(), HTTPS_PROXY: `http://127.0.0.1:${await listen(silent)}` };
  const { proxyUrl } = await startTestService({ upstream: 'https://api.example.test', env });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const reply = await send(proxyUrl).finally(() => vi.useRealTimers());
  expect(reply).toMatchObject({ status: 502, text: expect.stringContaining('it does not answer') });
});
