// A call has worked only if the client got a message.
import { afterEach, describe, expect, test } from 'vitest';
import { LIMITS } from '../../electron/proxy/limits.ts';
import { checkUpstream } from '../../electron/service/connection/upstream-check.ts';
import { createClient } from '../../shared/api/client.ts';
import { incidentsApi, overviewApi } from '../../shared/api/overview.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { answerInFull, bareUpstream, ENDING, OPENING, open, SMALL_CALL, STREAM, send } from '../support/http.ts';
import { bareEnv, cleanUp, startTestService } from '../support/service.ts';

afterEach(cleanUp);

const MINUTE = 60_000;
const JSON_TYPE = { 'content-type': 'application/json' };
const TURN = { body: JSON.stringify({ ...JSON.parse(SMALL_CALL), tools: [{ name: 'Read', input_schema: {} }] }) };

const answering =
  (status, body = '', headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(body);
const refusing = (status, message = 'No.') =>
  answering(status, JSON.stringify({ type: 'error', error: { message } }), JSON_TYPE);
const SIGN_IN_PAGE = answering(200, '<html><h1>Sign in</h1></html>', { 'content-type': 'text/html' });

/** Its upstream answers a call as it is told, and refuses a request with no key as the API does. */
async function start(options = {}) {
  let [answer, aheadMs] = [answerInFull, 0];
  const upstream = await bareUpstream((response, { headers }) =>
    (headers['x-api-key'] ? answer : refusing(401))(response),
  );
  const service = await startTestService({ upstream: upstream.url, clock: () => Date.now() + aheadMs, ...options });
  const api = createClient({ url: service.controlUrl, token: service.token });
  return {
    service,
    api,
    upstream,
    answerWith: (next) => (answer = next),
    call: (next) => {
      answer = next;
      return send(service.proxyUrl, TURN);
    },
    wait: (ms) => (aheadMs += ms),
    shown: async () => (await api.call(overviewApi.get)).incidents.map(({ message }) => message),
    doctor: () =>
      checkUpstream({ client: 'claude', url: upstream.url, path: '/v1/messages' }, bareEnv(), service.dataDir),
  };
}

test.each([
  ['a sign-in page', SIGN_IN_PAGE, 'sign-in page'],
  ['an empty 200', answering(200), 'other than the API'],
  ['JSON that is no message', answering(200, '{"status":"ok"}', JSON_TYPE), 'other than the API'],
  ['a redirect', answering(302, '', { location: '/login' }), 'sign-in page'],
  ['a 404', refusing(404), 'no such address or model'],
  ['a 402', refusing(402), 'no credit'],
  ['a 400 for want of credit', refusing(400, 'Your credit balance is too low.'), 'no credit'],
  ['a 400 at a spending limit', refusing(400, 'You have reached your specified API usage limits.'), 'spending limit'],
])('%s is an incident and fails the upstream check, until a message comes', async (_, answer, words) => {
  const { call, shown, doctor, api } = await start();
  await call(refusing(503));
  await call(answer);
  expect(await shown()).toEqual([expect.stringContaining(words)]);
  expect((await api.call(overviewApi.get)).lastFailure).toContain(words);
  expect(await doctor()).toMatchObject({ status: 'failed', finding: expect.stringContaining(words) });

  await call(answerInFull);
  expect([await shown(), (await doctor()).status]).toEqual([[], 'ok']);
});

test.each([
  ['a plain message', answering(200, '{"type":"message","content":[],"stop_reason":"end_turn"}', JSON_TYPE)],
  ['a stream under a wrong content type', answering(200, OPENING + ENDING, { 'content-type': 'text/plain' })],
])('%s ends an outage', async (_, answer) => {
  const { call, shown } = await start();
  await call(refusing(503));
  await call(answer);
  expect(await shown()).toEqual([]);
});

test.each([
  ['a sign-in page', SIGN_IN_PAGE, 'sign-in page'],
  ['a 404', refusing(404), 'no such address'],
  ['a lack of credit', refusing(400, 'Your credit balance is too low.'), 'no credit'],
  ['any other 400 that lasts', refusing(400), 'refused the request'],
])('the real client meets %s, and Plateau names it', async (_, answer, words) => {
  const { service, answerWith, shown } = await start();
  answerWith(answer);
  const { code } = await runClaude(createSandbox(), {
    prompt: 'Hello',
    baseUrl: service.proxyUrl,
    env: { CLAUDE_CODE_MAX_RETRIES: '3' },
  });
  expect([code, await shown()]).toEqual([1, [expect.stringContaining(words)]]);
});

test('refusals that the client answers by itself are no incident, and the fourth in a row is', async () => {
  const { call, shown } = await start();
  const refusal = refusing(400, 'thinking.budget_tokens: unexpected');
  for (const answer of [refusal, answerInFull, refusal, refusal, refusal]) await call(answer);
  expect(await shown()).toEqual([]);
  await call(refusal);
  expect(await shown()).toEqual([expect.stringContaining('refused the request (400)')]);
});

describe('an upstream that falls silent', () => {
  const IMPATIENT = { limits: { ...LIMITS, silentMs: 20 } };

  test.each([
    ['before its headers', () => {}],
    ['in the middle of a reply', (response) => response.writeHead(200, STREAM).write(OPENING)],
  ])('%s is an incident while the client waits, and a failure once it gives up', async (_, answer) => {
    const { service, answerWith, shown, doctor, upstream } = await start(IMPATIENT);
    const leaving = new AbortController();
    answerWith(answer);
    const request = { method: 'POST', headers: { 'x-api-key': 'dummy' }, ...TURN, signal: leaving.signal };
    const began = fetch(`${service.proxyUrl}/v1/messages`, request).catch(() => {});
    await expect.poll(() => upstream.received.length).toBe(1);
    if (answer.length > 0) await began;
    // Timers of one length fire in the order in which they were set, so the proxy's has fired by the end of this one.
    await new Promise((resolve) => setTimeout(resolve, IMPATIENT.limits.silentMs));
    await expect.poll(shown).toEqual([expect.stringContaining('sent nothing')]);

    leaving.abort();
    await expect.poll(() => service.calls).toMatchObject([{ ending: 'silent' }]);
    expect((await doctor()).status).toBe('failed');
  });

  test('is over if it answers after all', async () => {
    const { call, shown } = await start(IMPATIENT);
    const slow = Promise.withResolvers();
    const reply = call(slow.resolve);
    await expect.poll(shown).toHaveLength(1);
    answerInFull(await slow.promise);
    expect([(await reply).complete, await shown()]).toEqual([true, []]);
  });

  test('is not blamed where the user interrupts sooner', async () => {
    const { service, answerWith, shown } = await start();
    answerWith((response) => response.writeHead(200, STREAM).write(OPENING));
    (await open(service.proxyUrl, TURN)).destroy();
    await expect.poll(() => service.calls).toMatchObject([{ ending: 'interrupted' }]);
    expect(await shown()).toEqual([]);
  });
});

describe('a dismissed outage', () => {
  async function dismissed() {
    const started = await start();
    await started.call(refusing(503));
    await started.api.call(incidentsApi.dismiss, {});
    return started;
  }

  test('stays dismissed while it lasts, also where its words change or it lets up for a moment', async () => {
    const { call, wait, shown, api } = await dismissed();
    wait(600 * MINUTE);
    for (const answer of [refusing(503), refusing(529), answerInFull, refusing(503)]) await call(answer);
    expect(await shown()).toEqual([]);
    expect(await api.call(incidentsApi.list)).toMatchObject([{ count: 4, dismissed: true, cleared: false }]);
  });

  test.each([
    ['a new outage', [answerInFull], 503],
    ['a failure of another kind', [], 401],
  ])('does not hide %s later on', async (_, between, status) => {
    const { call, wait, shown } = await dismissed();
    for (const answer of between) await call(answer);
    wait(11 * MINUTE);
    await call(refusing(status));
    expect(await shown()).toEqual([expect.stringContaining(`(${status})`)]);
  });
});

test.each([
  [refusing(401), 'ok', 'answers as the API does'],
  [refusing(400), 'ok', 'answers as the API does'],
  [SIGN_IN_PAGE, 'failed', 'sign-in page'],
  [refusing(404), 'failed', 'no API'],
  [refusing(402), 'failed', 'payment'],
  [answering(302, '', { location: '/login' }), 'warning', 'elsewhere'],
  [refusing(503), 'warning', '503'],
])('before any call, the upstream check judges what a request with no key gets (%#)', async (answer, status, words) => {
  const { url, received } = await bareUpstream(answer);
  const { HOME } = bareEnv();
  expect(await checkUpstream({ client: 'claude', url: url, path: '/v1/messages' }, { HOME }, HOME)).toMatchObject({
    status,
    finding: expect.stringContaining(words),
  });
  expect(Object.keys(received[0].request.headers).sort()).toEqual(['connection', 'content-length', 'host']);
});
