import { expect, test } from 'vitest';
import { messagesOf } from '../../../test/support/rounds.ts';
import { anchorAt, emptyHistory, extendHistory, holds } from './history.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';

const anchorOf = (...messages) => anchorAt(extendHistory(emptyHistory(claudeDialect), messages));
const hello = { role: 'user', content: 'hello' };
const use = { type: 'tool_use', id: 'a', name: 'Read', input: { x: 1, y: [2, 'three'] } };

test('an anchor ignores markers, string or array form, key order and thinking', () => {
  const plain = anchorOf(
    hello,
    { role: 'assistant', content: [use] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'ok' }] },
  );
  const respelt = anchorOf(
    { role: 'user', content: [{ cache_control: { type: 'ephemeral' }, text: 'hello', type: 'text' }] },
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: '', signature: 's' },
        { ...use, input: { y: [2, 'three'], x: 1 } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'ok' }] }] },
  );
  expect(respelt).toBe(plain);
});

test('an anchor tells roles and contents apart', () => {
  expect(
    new Set([anchorOf(hello), anchorOf({ ...hello, role: 'system' }), anchorOf({ ...hello, content: 'hello ' })]).size,
  ).toBe(3);
});

test('anchors are the same as those that earlier releases stored', () => {
  expect(anchorOf(hello, { role: 'assistant', content: [use] })).toMatchInlineSnapshot(`"2:C_OzDLJCUdV0BGfuEot0x6"`);
});

test('an anchor still holds when the client appends to its last message', () => {
  const longer = [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'hello' },
        { type: 'text', text: 'and more' },
      ],
    },
  ];
  expect(holds(extendHistory(emptyHistory(claudeDialect), longer), anchorOf(hello))).toBe(true);
});

test('a history that is grown or rewound equals one that is read whole', () => {
  const messages = messagesOf(
    ['Bash', { command: 'a' }, '1'],
    { role: 'system', content: 'notice' },
    ['Bash', { command: 'b' }, '2'],
    ['Bash', { command: 'c' }, '3'],
  );
  let history = emptyHistory(claudeDialect);
  for (const length of [1, 2, 3, 4, 6, 8, 5, 3, 8]) {
    history = extendHistory(history, messages.slice(0, length));
    expect(history).toEqual(extendHistory(emptyHistory(claudeDialect), messages.slice(0, length)));
  }
});

test('a message that replaces another in its place has the anchor that it would have had alone', () => {
  const saying = (text, extra = {}) => ({ role: 'user', content: [{ type: 'text', text, ...extra }] });
  const before = extendHistory(emptyHistory(claudeDialect), [
    saying('hello', { cache_control: { type: 'ephemeral' } }),
  ]);
  for (const next of [saying('hello'), saying('hullo'), saying('hello', { citations: [] })]) {
    expect(anchorAt(extendHistory(before, [next]))).toBe(anchorOf(next));
  }
});
