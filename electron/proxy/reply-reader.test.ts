import { describe, expect, test } from 'vitest';
import { events } from '../../test/support/http.ts';
import { MAX_READ_BYTES } from './limits.ts';
import { MessagesReply } from '../clients/claude/wire/reply.ts';
import { ReplyReader } from './reply-reader.ts';

function read(text: string, type = 'text/event-stream; charset=utf-8') {
  const reader = new ReplyReader(new MessagesReply(200), 200, type);
  reader.feed(Buffer.from(text));
  return reader.summary();
}

const plain = (message: object) => read(JSON.stringify({ model: 'claude-opus-5-6', ...message }), 'application/json');
const start = (usage: object) => ({ type: 'message_start', message: { model: 'claude-opus-5-6', usage } });
const delta = (usage: object) => ({ type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage });
const split = (short: number, long: number) => ({
  cache_creation_input_tokens: short + long,
  cache_creation: { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long },
});

describe('usage', () => {
  test("in a stream is cumulative: a later count replaces the earlier, and null doesn't", () => {
    const opening = start({ input_tokens: 5, cache_read_input_tokens: 900, output_tokens: 1, ...split(20, 300) });
    const closing = delta({ input_tokens: 7, cache_read_input_tokens: null, output_tokens: 80 });
    expect(read(events(opening, delta({ output_tokens: 40 }), closing))).toMatchObject({
      usage: { input: 7, cacheRead: 900, cacheWrite5m: 20, cacheWrite1h: 300, output: 80 },
      stopReason: 'tool_use',
    });
  });

  test('keeps the lifetime of cache writes that grow after the split was given, and assumes 5 minutes with none', () => {
    const grown = read(events(start(split(0, 100)), delta({ cache_creation_input_tokens: 250 })));
    expect(grown.usage).toMatchObject({ cacheWrite5m: 0, cacheWrite1h: 250 });
    expect(plain({ usage: { cache_creation_input_tokens: 9 } }).usage).toMatchObject({
      cacheWrite5m: 9,
      cacheWrite1h: 0,
    });
  });

  test('with iterations is the last message, and the rest is billed beside it at its own model', () => {
    const iterations = [
      { type: 'compaction', input_tokens: 1000 },
      { type: 'message', model: null, input_tokens: 10 },
      { type: 'advisor_message', model: 'claude-fable-5-2', input_tokens: 300 },
      { type: 'message', model: null, input_tokens: 20 },
    ];
    expect(plain({ usage: { input_tokens: 30, iterations } })).toMatchObject({
      usage: { input: 20 },
      extraUsage: [
        { model: 'claude-opus-5-6', usage: { input: 1000 } },
        { model: 'claude-opus-5-6', usage: { input: 10 } },
        { model: 'claude-fable-5-2', usage: { input: 300 } },
      ],
    });
  });

  test("of a fallback model is never taken for the requested model's", () => {
    const iterations = [
      { type: 'message', model: 'claude-fable-5-2', input_tokens: 1 },
      { type: 'message', model: 'claude-opus-5-6', input_tokens: 2 },
      { type: 'fallback_message', model: 'claude-opus-5-6', input_tokens: 3 },
    ];
    const { usage, extraUsage } = plain({ usage: { iterations } });
    expect([usage?.input, ...extraUsage.map((extra) => extra.usage.input)]).toEqual([1, 2, 3]);
  });

  test('carries the price factors of fast mode and regional inference', () => {
    expect(plain({ usage: { speed: 'fast', inference_geo: 'us' } }).priceFactor).toBeCloseTo(2.2);
    expect(plain({ usage: { speed: 'standard', inference_geo: 'global' } }).priceFactor).toBe(1);
  });

  test('is null where the reply has none', () => {
    expect(read('<html>Bad gateway</html>', 'text/html').usage).toBeNull();
  });
});

test('signatures are read in order from streamed and plain replies', () => {
  const streamed = events(
    { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '', signature: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'signature_delta', signature: 'one' } },
    { type: 'content_block_start', index: 1, content_block: { type: 'redacted_thinking', data: 'two' } },
    { type: 'content_block_start', index: 2, content_block: { type: 'novel', signature: 'no', data: 'no' } },
  );
  const content = [
    { type: 'thinking', signature: 'one' },
    { type: 'redacted_thinking', data: 'two' },
  ];
  for (const text of [streamed, streamed.replaceAll('\n', '\r\n'), `\uFEFF${streamed.replace(/^event.*\n/gm, '')}`]) {
    expect(read(text).signatures).toEqual(['one', 'two']);
  }
  expect(plain({ content }).signatures).toEqual(['one', 'two']);
});

test('an error is read from a plain reply and from the middle of a stream', () => {
  const error = { type: 'error', error: { message: 'Overloaded' } };
  expect(plain(error).errorMessage).toBe('Overloaded');
  expect(read(events(start({ input_tokens: 5 }), error))).toMatchObject({
    errorMessage: 'Overloaded',
    usage: { input: 5 },
  });
});

test('an endless event stops the reading, and keeps what was read before it', () => {
  const reader = new ReplyReader(new MessagesReply(200), 200, 'text/event-stream');
  reader.feed(Buffer.from(`${events(start({ input_tokens: 5 }))}data: `));
  for (const _ of [1, 2, 3]) reader.feed(Buffer.alloc(MAX_READ_BYTES / 2, 'x'));
  expect(reader.hasGivenUp).toBe(true);
  expect(reader.summary().usage?.input).toBe(5);
});
