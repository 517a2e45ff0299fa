import { describe, expect, test } from 'vitest';
import { contentFor } from './message.ts';
import { refusalOf } from './validate.ts';

const OPUS = 'claude-opus-5-6';
const text = (words, extra = {}) => ({ type: 'text', text: words, ...extra });
const user = (...content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const system = (...content) => ({ role: 'system', content });
const use = (id, input = {}) => ({ type: 'tool_use', id, name: 'Read', input });
const result = (id, extra = {}) => ({ type: 'tool_result', tool_use_id: id, content: 'ok', ...extra });
const request = (messages, extra = {}) => ({ model: OPUS, messages, ...extra });
const hello = user(text('Hello'));
const mark = (ttl?) => ({ cache_control: { type: 'ephemeral', ttl } });
const round = (...results) => request([hello, assistant(use('a')), user(...results)]);
const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} };
const reference = { content: [{ type: 'tool_reference', tool_name: 'Late' }] };
const effortOnly = { ...system(), output_config: { effort: 'low' } };

test.each([
  ['a body that is no object', undefined, 'body:'],
  ['no messages', request([]), 'messages:'],
  ['an unanswered call', round(text('Never mind')), 'without `tool_result` blocks'],
  ['text before a result', round(text('First'), result('a')), 'without `tool_result` blocks'],
  ['a result with no call', round(result('a'), result('b')), 'unexpected `tool_use_id`'],
  ['two results for a call', round(result('a'), result('a')), 'a single result'],
  ['a reused id', request([...round(result('a')).messages, assistant(use('a')), user(result('a'))]), 'must be unique'],
  ['an id with a slash', request([hello, assistant(use('a/b')), user(result('a/b'))]), 'should match pattern'],
  ['input that is a list', request([hello, assistant(use('a', [])), user(result('a'))]), 'should be an object'],
  ['blank text', request([user(text(' \n'))]), 'non-whitespace'],
  ['half an emoji', round(result('a', { content: '🙂'.slice(0, 1) })), 'surrogate'],
  ['an empty user message', request([user()]), 'non-empty content'],
  ['an empty error', round(result('a', { is_error: true, content: '' })), 'cannot be empty'],
  ['an image in an error', round(result('a', { is_error: true, content: [{ type: 'image' }] })), 'must be type `text`'],
  ['a system message first', request([system(text('Note')), hello]), 'first message'],
  ['a system message before a user', request([hello, system(text('Note')), hello]), 'must precede'],
  ['a system message after a reply', request([hello, assistant(text('Hi')), system(text('Note'))]), 'must follow'],
  ['an empty system message', request([hello, system()]), 'at least one block'],
  [
    'a system message on an older model',
    request([hello, system(text('N'))], { model: 'claude-sonnet-4-6' }),
    'not supported',
  ],
  ['a tool change from the user', request([user({ type: 'tool_addition' })]), 'cannot be in a user message'],
  ['a prefill', request([hello, assistant(text('Sure'))]), 'prefill'],
  ['a reference to no tool', round(result('a', reference)), "Tool reference 'Late' not found"],
  ['only deferred tools', request([hello], { tools: [{ name: 'A', defer_loading: true }] }), 'defer_loading=false'],
  ['a server call with no result', request([hello, assistant(search, text('Hm')), hello]), 'web_search_tool_result'],
  ['a marker inside a result', round(result('a', { content: [text('x', mark())] })), 'within `tool_result.content`'],
  ['a marker on a passing notice', request([hello, { ...system(text('N', mark())), clear_at: 'x' }]), 'clear_at'],
  ['five markers', request([user(...'abcde'.split('').map((x) => text(x, mark())))]), 'Found 5'],
  ['an hour after five minutes', request([user(text('a', mark()), text('b', mark('1h')))]), 'must not come after'],
  [
    'effort on a model without it',
    request([hello], { model: 'claude-haiku-4-5', output_config: { effort: 'low' } }),
    'effort',
  ],
  [
    'more than the window',
    request([user(text('x'.repeat(700_000)))], { model: 'claude-haiku-4-5' }),
    'prompt is too long',
  ],
])('refuses %s', (_name, body, complaint) => {
  expect(refusalOf(body)).toContain(complaint);
});

test.each([
  [
    'results in any order',
    request([hello, assistant(use('a'), use('b')), user(result('b'), result('a'), text('And'))]),
  ],
  [
    'results split over neighbouring messages',
    request([hello, assistant(use('a'), use('b')), user(result('a')), user(result('b'))]),
  ],
  ['an empty result', round(result('a', { content: '' }))],
  ['a system message last', request([hello, system(text('Note'))])],
  ['an effort-only system message anywhere', request([hello, effortOnly, hello])],
  [
    'a reference to a deferred tool',
    { ...round(result('a', reference)), tools: [{ name: 'A' }, { name: 'Late', defer_loading: true }] },
  ],
  [
    'a later result for a running call',
    request([...round(result('a', { status: 'running' })).messages, assistant(text('Waiting')), user(result('a'))]),
  ],
])('accepts %s', (_name, body) => {
  expect(refusalOf(body)).toBeUndefined();
});

describe('thinking', () => {
  const BOUND = 'The block is bound to a different conversation';

  function extend(body, reply = { thinking: 10, text: 'Yes' }) {
    body.messages.push(assistant(...contentFor(body, reply)), user(text('More')));
    return body;
  }
  const threeReplies = (model = OPUS) =>
    extend(extend(extend(request([user(text('Hello'))], { model, system: 'Be kind', tools: [{ name: 'A' }] }))));
  const dropThinking = (body, reply) => body.messages[reply * 2 + 1].content.shift();

  test.each([
    ['an earlier message changes', (body) => (body.messages[2].content[0].text = 'Less')],
    ['the system prompt changes', (body) => (body.system = 'Be brief')],
    ['a tool is added', (body) => body.tools.push({ name: 'B' })],
    ['a middle block is left out', (body) => dropThinking(body, 1)],
    [
      'a block that was left out is put back',
      (body) => {
        const block = dropThinking(body, 2);
        extend(body).messages[5].content.unshift(block);
      },
    ],
  ])('is refused when %s', (_name, change) => {
    const body = threeReplies();
    change(body);
    expect(refusalOf(body)).toContain(BOUND);
  });

  test.each([
    ['the oldest block is left out', (body) => dropThinking(body, 0)],
    ['the newest block is left out', (body) => dropThinking(body, 2)],
    ['a marker is added', (body) => Object.assign(body.messages[0].content[0], mark())],
    ['a block becomes a string', (body) => (body.messages[0].content = 'Hello')],
    ['keys change order', (body) => (body.messages[0].content = [{ text: 'Hello', type: 'text' }])],
    ['a deferred tool is added', (body) => body.tools.push({ name: 'B', defer_loading: true })],
    [
      'the model changes with the history',
      (body) => Object.assign(body, { model: 'claude-sonnet-5-6', system: 'New' }),
    ],
  ])('stays valid when %s', (_name, change) => {
    const body = threeReplies();
    change(body);
    expect(refusalOf(body)).toBeUndefined();
  });

  test('is not tied to its prefix on an older model, though its signature must be whole', () => {
    const body = Object.assign(threeReplies('claude-sonnet-4-6'), { system: 'Changed' });
    expect(refusalOf(body)).toBeUndefined();
    body.messages[1].content[0].signature = 'forged';
    expect(refusalOf(body)).toMatch(/Invalid `signature` in `thinking` block$/);
  });

  test('cannot be parted from its neighbour, take a marker or end a message', () => {
    const blocks = [{ type: 'redacted_thinking' }];
    const spoil = (change) => {
      const body = extend(request([hello]), { thinking: 10, blocks, text: 'Yes' });
      change(body.messages[1].content);
      return refusalOf(body);
    };
    expect(spoil(() => {})).toBeUndefined();
    expect(spoil((content) => content.shift())).toContain('cannot be modified');
    expect(spoil((content) => Object.assign(content[0], mark()))).toContain('thinking.cache_control');
    expect(spoil((content) => content.pop())).toContain('final block');
  });
});
