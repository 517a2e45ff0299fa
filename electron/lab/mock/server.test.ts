import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { mockApi } from '../../../test/support/mock.ts';
import { read, together } from './steps.ts';

const REQUEST = { model: 'claude-opus-5-6', max_tokens: 100, messages: [{ role: 'user', content: 'Hello' }] };

async function start(options = {}) {
  const api = await mockApi({ model: () => ({ ...read('a.txt'), text: 'Reading.' }), ...options });
  const { messages } = new Anthropic({ baseURL: `${api.url}/prefix`, apiKey: 'dummy', authToken: null, maxRetries: 0 });
  return { api, messages };
}

test("Anthropic's SDK reads the same reply streamed or whole, and count_tokens agrees with the bill", async () => {
  const { api, messages } = await start();
  const replies = [await messages.create(REQUEST), await messages.stream(REQUEST).finalMessage()];
  const { input_tokens } = await messages.countTokens(REQUEST);

  for (const [index, reply] of replies.entries()) {
    expect(reply.content).toEqual(api.calls()[index].content);
    expect(reply).toMatchObject({ stop_reason: 'tool_use', usage: { input_tokens } });
  }
  const { input, output } = api.calls()[0].usage;
  expect(api.costUsd()).toBeCloseTo((2 * (input * 4 + output * 20)) / 1e6, 9);
});

test('an injected status spoils one call, with its headers, and is not billed', async () => {
  const { api, messages } = await start();
  api.inject({ kind: 'status', status: 429, headers: { 'retry-after': '7' } });

  const error = await messages.create(REQUEST).catch((caught) => caught);
  expect([error.status, error.headers.get('retry-after'), api.costUsd()]).toEqual([429, '7', 0]);
  await expect(messages.create(REQUEST)).resolves.toBeDefined();
});

test.each(['reset', 'half-event', 'error-event'])('a stream spoilt by %s never completes', async (kind) => {
  const { api, messages } = await start();
  api.inject({ kind });
  await expect(messages.stream(REQUEST).finalMessage()).rejects.toThrow();
});

test('a stalled stream delivers its first events, and the rest when it is released', async () => {
  const { api, messages } = await start();
  const { promise, resolve } = Promise.withResolvers();
  api.inject({ kind: 'stall', until: promise });
  const stream = messages.stream(REQUEST);

  expect(await stream.emitted('streamEvent')).toMatchObject({ type: 'message_start' });
  resolve();
  expect((await stream.finalMessage()).stop_reason).toBe('tool_use');
});

test("sends a plan's meters, also on a compressed reply", async () => {
  const { api, messages } = await start({ plan: () => ({ fiveHour: 0.4, week: 0.07 }) });
  api.inject({ kind: 'gzip' });
  const { response } = await messages.create(REQUEST).withResponse();

  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-encoding': 'gzip',
    'anthropic-ratelimit-unified-5h-utilization': '0.40',
    'anthropic-ratelimit-unified-7d-utilization': '0.07',
  });
});

test('a reply comes block by block, and its second call only after the wait that follows the first', async () => {
  const { promise, resolve } = Promise.withResolvers();
  const pace = ({ type }) => (type === 'tool_use' ? promise : Promise.resolve());
  const { messages } = await start({ model: () => together(read('a.txt'), read('b.txt')), pace });
  const ended = [];
  const stream = messages.stream(REQUEST).on('contentBlock', ({ type }) => ended.push(type));

  await expect.poll(() => ended).toEqual(['thinking', 'tool_use']);
  resolve();
  await stream.done();
  expect(ended).toEqual(['thinking', 'tool_use', 'tool_use']);
});
