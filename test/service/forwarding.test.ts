import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import { brotliCompressSync, createGzip, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { afterEach, describe, expect, test } from 'vitest';
import {
  answerInFull,
  bareUpstream,
  ENDING,
  events,
  listen,
  OPENING,
  open,
  pausingUpstream,
  readReply,
  SMALL_CALL,
  STREAM,
  send,
} from '../support/http.ts';
import { unsharedPort } from '../support/ports.ts';
import { cleanUp, startTestService } from '../support/service.ts';

afterEach(cleanUp);

async function through(answer: Parameters<typeof bareUpstream>[0], prefix = '') {
  const upstream = await bareUpstream(answer);
  const service = await startTestService({ upstream: upstream.url + prefix });
  return { upstream, service, url: service.proxyUrl };
}

describe('a request', () => {
  test('arrives as the client wrote it: spacing, unknown fields, large integers, header case and repeats', async () => {
    const { upstream, url } = await through(answerInFull);
    const body = `{ "model":"claude-opus-5-6", "novel":12345678901234567890123,\n"messages":[{"role":"user","content":"\\u00e9 é"}] }`;
    await send(url, { body, headers: { 'X-Novel': ['one', 'two'], 'anthropic-beta': 'a,b' } });
    const [{ request: seen, body: bytes }] = upstream.received;
    expect(bytes.toString()).toBe(body);
    expect(seen.url).toBe('/v1/messages?beta=true');
    expect(seen.rawHeaders.join('|')).toContain('x-api-key|dummy-key|X-Novel|one|X-Novel|two|anthropic-beta|a,b');
    expect(seen.headers.host).toBe(new URL(upstream.url).host);
  });

  test('keeps a subscription login, and drops what was meant for one hop', async () => {
    const { upstream, url } = await through(answerInFull);
    const headers = { authorization: 'Bearer dummy', connection: 'x-hop', 'x-hop': '1', 'proxy-authorization': 'x' };
    await send(url, { headers });
    const seen = upstream.received[0].request.headers;
    expect(seen.authorization).toBe('Bearer dummy');
    expect(seen).not.toHaveProperty('x-hop');
    expect(seen).not.toHaveProperty('proxy-authorization');
  });

  test.each([
    ['GET', '/v1/models?limit=1000', undefined],
    ['HEAD', '/api/hello', undefined],
    ['POST', '/v1/files', 'any bytes'],
    ['DELETE', '/v1/files/a%2Fb', undefined],
    ['POST', '/v1/messages/count_tokens?beta=true', SMALL_CALL],
  ])('%s %s goes below the prefix of the upstream, and is no call in the ledger', async (method, path, body) => {
    const { upstream, url, service } = await through((response) => response.writeHead(201).end('made'), '/team/api/');
    const reply = await send(url, { method, path, body });
    expect([reply.status, reply.text]).toEqual([201, method === 'HEAD' ? '' : 'made']);
    expect(upstream.received[0].request).toMatchObject({ method, url: `/team/api${path}` });
    expect(upstream.received[0].body.toString()).toBe(body ?? '');
    expect(service.calls).toEqual([]);
  });

  test.each([
    ['empty', ''],
    ['not JSON', 'hello'],
    ['cut short', SMALL_CALL.slice(0, -9)],
    ['an array', '[1]'],
    ['of an unknown shape', '{"model":7,"tools":[{}],"messages":[null,{"content":5}]}'],
    ['not UTF-8', Buffer.from([0x7b, 0xff, 0xfe, 0x00, 0x7d])],
    ['led by a byte order mark', `\uFEFF${SMALL_CALL}`],
  ])('whose body is %s goes upstream untouched', async (_, body) => {
    const { upstream, url } = await through(answerInFull);
    expect((await send(url, { body })).status).toBe(200);
    expect(upstream.received[0].body).toEqual(Buffer.from(body));
  });

  test.each([
    ['gzip', gzipSync(SMALL_CALL)],
    ['gzip', Buffer.from('not gzip at all')],
    ['novel', Buffer.from('unreadable')],
  ])('that is unchanged keeps its %s encoding', async (encoding, body) => {
    const { upstream, url } = await through(answerInFull);
    await send(url, { body, headers: { 'content-encoding': encoding } });
    expect(upstream.received[0].body).toEqual(body);
    expect(upstream.received[0].request.headers['content-encoding']).toBe(encoding);
  });

  test.each(['/v1/messages', '/v1/files'])('to %s may come in chunks of unknown length', async (path) => {
    const { upstream, url } = await through(answerInFull);
    await send(url, { path, headers: { 'transfer-encoding': 'chunked' } });
    expect(upstream.received[0].body.toString()).toBe(SMALL_CALL);
  });

  test("carries the host's key in place of the client's, where one is given", async () => {
    const upstream = await bareUpstream(answerInFull);
    const service = await startTestService({ upstream: upstream.url, upstreamApiKey: 'the-hosts-key' });
    await send(service.proxyUrl, { headers: { authorization: 'Bearer dummy' } });
    expect(upstream.received[0].request.headers['x-api-key']).toBe('the-hosts-key');
    expect(upstream.received[0].request.headers).not.toHaveProperty('authorization');
  });
});

describe('a reply', () => {
  test('reaches the client piece by piece, while the upstream is still silent', async () => {
    const upstream = await pausingUpstream();
    const service = await startTestService({ upstream: upstream.url });
    const reply = await open(service.proxyUrl);
    expect(String((await once(reply, 'data'))[0])).toBe(OPENING);
    upstream.finish();
    expect((await readReply(reply)).text).toBe(ENDING);
  });

  test('is recorded before the client sees its last event', async () => {
    const { url, service } = await through((response) => response.writeHead(200, STREAM).write(OPENING + ENDING));
    await once(await open(url), 'data');
    expect(service.calls).toMatchObject([{ status: 200, usage: { input: 10, cacheRead: 500, output: 42 } }]);
  });

  test.each([
    [429, { 'retry-after': '7', 'anthropic-ratelimit-unified-status': 'rejected' }],
    [529, { 'x-should-retry': 'true' }],
    [400, { 'request-id': 'req_1' }],
    [307, { location: '/elsewhere' }],
  ])('of status %i keeps its status, headers and body, and is asked for once', async (status, headers) => {
    const body = '{"type":"error","error":{"type":"x","message":"No."}}';
    const { url, upstream, service } = await through((response) => response.writeHead(status, headers).end(body));
    expect(await send(url)).toMatchObject({ status, headers, text: body });
    expect(upstream.received).toHaveLength(1);
    expect(service.calls).toMatchObject([{ status }]);
  });

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['zstd', zstdCompressSync],
  ])('in %s passes byte for byte, and its usage is read', async (encoding, compress) => {
    const plain = JSON.stringify({ type: 'message', content: [], usage: { input_tokens: 3, output_tokens: 42 } });
    const bodies = { 'text/event-stream': compress(OPENING + ENDING), 'application/json': compress(plain) };
    const { url, service } = await through((response, { headers }) => {
      const body = bodies[headers.accept];
      const head = { 'content-type': headers.accept, 'content-encoding': encoding, 'content-length': body.length };
      response.writeHead(200, head).end(body);
    });
    for (const [accept, bytes] of Object.entries(bodies)) {
      expect(await send(url, { headers: { accept } })).toMatchObject({
        bytes,
        headers: { 'content-encoding': encoding },
      });
    }
    expect(service.calls.map(({ usage }) => usage.output)).toEqual([42, 42]);
  });

  test('that is compressed as it streams is not held back', async () => {
    const { url, service } = await through((response) => {
      const gzip = createGzip();
      gzip.pipe(response.writeHead(200, { ...STREAM, 'content-encoding': 'gzip' }));
      gzip.write(OPENING + ENDING);
      gzip.flush();
    });
    (await open(url)).resume();
    await expect.poll(() => service.calls).toMatchObject([{ usage: { output: 42 } }]);
  });

  test.each(['gzip', 'novel'])('that claims to be %s and cannot be read still passes whole', async (encoding) => {
    const body = 'x'.repeat(300_000);
    const { url } = await through((response) => response.writeHead(200, { 'content-encoding': encoding }).end(body));
    expect(await send(url)).toMatchObject({ text: body, complete: true });
  });

  test('far larger than any buffer passes whole', async () => {
    const ping = events({ type: 'ping', padding: 'x'.repeat(1000) });
    const body = OPENING + ping.repeat(5000) + ENDING;
    const { url, service } = await through((response) => response.writeHead(200, STREAM).end(body));
    expect((await send(url)).text === body).toBe(true);
    expect(service.calls[0].usage.output).toBe(42);
  });
});

describe('an upstream that fails', () => {
  test('in mid-stream cuts the client too, after all that it had sent, and the tokens so far are recorded', async () => {
    const sent = `${OPENING}event: message_delta\ndata: {"type":"mess`;
    const { url, service } = await through((response) => {
      response.writeHead(200, STREAM).write(sent, () => response.destroy());
    });
    expect(await send(url)).toMatchObject({ status: 200, text: sent, complete: false });
    expect(service.calls).toMatchObject([{ usage: { cacheRead: 500, output: 1 } }]);
  });

  test('by ending on half an event, or with an error event, is relayed as it is', async () => {
    const endings = ['event: ping\ndata: {"ty', events({ type: 'error', error: { message: 'Overloaded' } })];
    const { url, service } = await through((response, { headers }) =>
      response.writeHead(200, STREAM).end(OPENING + endings[Number(headers['x-case'])]),
    );
    for (const [index, ending] of endings.entries()) {
      expect(await send(url, { headers: { 'x-case': index } })).toMatchObject({
        text: OPENING + ending,
        complete: true,
      });
    }
    expect(service.calls).toHaveLength(2);
  });

  test.each([
    ['resets', '', 'it dropped the connection'],
    ['does not speak HTTP', 'SSH-2.0-server\r\n', 'HPE_'],
    ['gives an impossible status', 'HTTP/1.1 099 Odd\r\ncontent-length: 0\r\n\r\n', 'cannot relay'],
  ])('as one that %s gives a 502 with the cause, which the client may retry', async (_, answer, cause) => {
    const port = await listen(createSocketServer((socket) => socket.once('data', () => socket.end(answer))));
    const service = await startTestService({ upstream: `http://127.0.0.1:${port}` });
    const reply = await send(service.proxyUrl);
    expect(reply.status).toBe(502);
    expect(JSON.parse(reply.text).error.message).toContain(cause);
    expect(service.incidents).toMatchObject([{ kind: 'upstream', sessionId: 'session-1' }]);
  });

  test('to listen is named with the fix, and is used again once it is back', async () => {
    const server = createServer((_, response) => answerInFull(response));
    const port = await unsharedPort();
    const service = await startTestService({ upstream: `http://127.0.0.1:${port}` });
    const reply = await send(service.proxyUrl);
    expect(reply).toMatchObject({ status: 502, headers: { 'x-should-retry': 'true' } });
    expect(reply.text).toContain(`cannot reach http://127.0.0.1:${port}: the connection was refused. Check your`);
    await listen(server, port);
    expect((await send(service.proxyUrl)).status).toBe(200);
    expect(service.calls.map(({ status }) => status)).toEqual([0, 200]);
  });
});

describe('a client that leaves', () => {
  test.each([
    ['before any reply', false],
    ['in mid-stream', true],
  ])('%s ends the request upstream, and the call is recorded once', async (_, streams) => {
    let isClosed = false;
    const { url, upstream, service } = await through((response) => {
      response.once('close', () => (isClosed = true));
      if (streams) response.writeHead(200, STREAM).write(OPENING);
    });
    const call = request(`${url}/v1/messages`, { method: 'POST' }).on('error', () => {});
    call.end(SMALL_CALL);
    if (streams) await once((await once(call, 'response'))[0], 'data');
    await expect.poll(() => upstream.received).toHaveLength(1);
    call.destroy();
    await expect.poll(() => isClosed).toBe(true);
    expect(service.calls).toMatchObject([{ status: streams ? 200 : 0 }]);
    expect(service.incidents).toEqual([]);
  });

  test('halfway through its body has nothing sent for it', async () => {
    const busy: boolean[] = [];
    const upstream = await bareUpstream(answerInFull);
    const service = await startTestService({ upstream: upstream.url, onBusy: (state) => busy.push(state) });
    const call = request(`${service.proxyUrl}/v1/messages`, { method: 'POST', headers: { 'content-length': 1000 } });
    call.on('error', () => {}).write('{"model":');
    await expect.poll(() => busy).toEqual([true]);
    call.destroy();
    await expect.poll(() => busy).toEqual([true, false]);
    expect([upstream.received, service.calls]).toEqual([[], []]);
  });
});
