import { expect, test } from 'vitest';
import { createResponsesApi, type ResponsesAnswer } from './api.ts';
import { shell } from './script.ts';

const PLAN = { 'chatgpt-account-id': 'dummy' };
const say = (text, more = {}) => ({ type: 'message', role: 'user', content: [{ type: 'input_text', text, ...more }] });
const LONG = 'word '.repeat(2000);

/** One call has been answered. `input` is what the client would send next. */
async function start() {
  const clock = { now: 0 };
  const api = createResponsesApi({ model: () => shell('ls'), now: () => clock.now });
  const send = async (input, headers = {}) =>
    (await api({ model: 'gpt-6.3-astra', input }, headers)) as ResponsesAnswer;
  const first = await send([say(LONG)]);
  const [reasoning, call] = first.output;
  const output = { type: 'custom_tool_call_output', call_id: call.call_id, output: 'a.txt' };
  return { clock, send, first, reasoning, call, output, input: [say(LONG), reasoning, call, output] };
}

test('a request reads from the cache up to where an earlier one ended, for half an hour from its last use', async () => {
  const { clock, send, first, input } = await start();
  const cachedAfter = async (minutes, sent) => {
    clock.now += minutes * 60_000;
    return (await send(sent)).usage.input_tokens_details.cached_tokens;
  };
  expect(await cachedAfter(29, input)).toBe(first.usage.input_tokens);
  expect(await cachedAfter(29, [say(LONG), say('Another way.')])).toBe(first.usage.input_tokens);
  expect(await cachedAfter(31, input)).toBe(0);
});

test('a key pays to write, and a plan reports no writes', async () => {
  const { send, first } = await start();
  expect(first.usage.input_tokens_details.cache_write_tokens).toBe(first.usage.input_tokens);
  expect((await send([say('New.')], PLAN)).usage.input_tokens_details.cache_write_tokens).toBe(0);
});

test('reasoning after a changed prefix is dropped with no error', async () => {
  const { send, input, reasoning } = await start();
  expect(await send(input)).toMatchObject({ status: 200, dropped: [] });
  expect(await send(input.with(0, say('Changed.')))).toMatchObject({ status: 200, dropped: [reasoning.id] });
});

test('it refuses what a careless rewrite would send', async () => {
  const { send, reasoning, call, output } = await start();
  const refusalOf = async (...items) => (await send([say(LONG), ...items], PLAN))['error']?.message;
  expect(await refusalOf({ ...call, id: undefined }, output)).toBeUndefined();
  expect(await refusalOf(call, output)).toMatch('without its reasoning');
  expect(await refusalOf(call)).toMatch('has no output');
  expect(await refusalOf(output)).toMatch('No call matches');
  expect(await refusalOf(call, { ...output, type: 'function_call_output' })).toMatch('No call matches');
  expect(await refusalOf(call, output, call, output)).toMatch('used twice');
  expect(await refusalOf(reasoning, say('Stop.'))).toMatch('without the custom_tool_call');
  expect(await refusalOf({ ...reasoning, id: 'rs_other' }, call, output)).toMatch('could not be verified');
  expect(await refusalOf({ ...say('Mine.'), role: 'assistant' })).toMatch('may not be in assistant');
  expect(await refusalOf(say('Here.', { prompt_cache_breakpoint: {} }))).toMatch('no cache options');
});
