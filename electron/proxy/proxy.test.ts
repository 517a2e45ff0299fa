import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test } from 'vitest';
import { answerInFull, bareUpstream, ENDING, listen, OPENING, SMALL_CALL, send } from '../../test/support/http.ts';
import { cleanUp } from '../../test/support/service.ts';
import { CLIENTS } from '../clients/registry.ts';
import { createProxy } from './proxy.ts';
import { Upstreams } from './upstream.ts';

afterEach(cleanUp);

/** An engine that sends `new form`, falls back on `old form`, and notes what it is told. */
function rewritingEngine({ canFallBack = true } = {}) {
  const told: unknown[] = [];
  function* prepare({ body }) {
    told.push(body.toString());
    yield;
    const exchange = {
      body: [Buffer.from('new '), Buffer.from('form')],
      mayFallBack: (status) => canFallBack && status === 400 && exchange.body.length === 2,
      fallBack(message) {
        told.push(`fall back: ${message}`);
        exchange.body = [Buffer.from('old form')];
        return true;
      },
      *sent() {
        told.push('sent');
        yield;
      },
      finish: ({ status }) => told.push(status),
    };
    return exchange;
  }
  return { prepare, told };
}

async function startProxy(engine, answer) {
  const upstream = await bareUpstream(answer);
  const incidents: unknown[] = [];
  const upstreams = new Upstreams({ variables: () => ({}) });
  const forward = createProxy({
    provider: CLIENTS.claude.provider,
    engine,
    upstreams,
    timeOf: () => 0,
    report: (it) => incidents.push(it),
  });
  const server = createServer((request, response) =>
    forward(request, response, { upstream: upstream.url, path: request.url }),
  );
  const bodies = () => upstream.received.map(({ body }) => body.toString());
  return { url: `http://127.0.0.1:${await listen(server)}`, upstream, bodies, incidents };
}

function refuse(response, message) {
  const body = gzipSync(JSON.stringify({ type: 'error', error: { message } }));
  response.writeHead(400, { 'content-encoding': 'gzip' }).end(body);
}

test('a compressed body reaches the engine decoded, and what the engine makes of it is sent plain', async () => {
  const engine = rewritingEngine();
  const { url, upstream, bodies } = await startProxy(engine, answerInFull);
  await send(url, { body: gzipSync(SMALL_CALL), headers: { 'content-encoding': 'gzip' } });
  expect(bodies()).toEqual(['new form']);
  expect(upstream.received[0].request.headers).not.toHaveProperty('content-encoding');
  expect(engine.told).toEqual([SMALL_CALL, 'sent', 200]);
});

test('a 400 on a new form is held back, and the client sees only the reply to the previous form', async () => {
  const engine = rewritingEngine();
  const { url, bodies } = await startProxy(engine, (response, _, body) =>
    body.includes('new') ? refuse(response, 'Not with dummy-key') : answerInFull(response),
  );
  expect(await send(url)).toMatchObject({ status: 200, text: OPENING + ENDING });
  expect(bodies()).toEqual(['new form', 'old form']);
  expect(engine.told).toEqual([SMALL_CALL, 'sent', 'fall back: Not with [credential]', 200]);
});

test.each([
  ['to the previous form too', true, ['new form', 'old form']],
  ['to a form that is not new', false, ['new form']],
])('a 400 %s reaches the client', async (_, canFallBack, sent) => {
  const engine = rewritingEngine({ canFallBack });
  const { url, bodies } = await startProxy(engine, (response) => refuse(response, 'No'));
  expect((await send(url)).status).toBe(400);
  expect(bodies()).toEqual(sent);
  expect(engine.told.filter((entry) => entry === 400)).toHaveLength(1);
});

test('no other error is answered with the previous form', async () => {
  const { url, bodies } = await startProxy(rewritingEngine(), (response) => response.writeHead(529).end());
  expect((await send(url)).status).toBe(529);
  expect(bodies()).toEqual(['new form']);
});

test('a fault in the engine costs the saving and not the turn, and is reported', async () => {
  const broken = () => {
    throw new Error('broken');
  };
  const before = await startProxy({ prepare: broken }, answerInFull);
  const after = await startProxy(
    {
      *prepare() {
        yield;
        return { sent: broken, finish: broken };
      },
    },
    answerInFull,
  );
  for (const { url, bodies, incidents } of [before, after]) {
    expect((await send(url)).text).toBe(OPENING + ENDING);
    expect(bodies()).toEqual([SMALL_CALL]);
    expect(incidents[0]).toMatchObject({ kind: 'internal-error', sessionId: 'session-1' });
  }
});
