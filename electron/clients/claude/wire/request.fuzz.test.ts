import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzRuns } from '../../../../test/support/fuzz.ts';
import { MAX_NESTING, NestingError, withMember } from '../../http/json-spans.ts';
import { parseRequest } from './request.ts';
import { withoutPause } from '../../../core/work.ts';

const parse = (body: Buffer, previous?) => withoutPause(parseRequest(body, previous));

const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', '}', ']', '[', ',', ':', '\n', 'é', '😀', ' ') });
const block = fc.oneof(
  fc.record({ type: fc.constant('text'), text }),
  fc.record({
    type: fc.constant('tool_use'),
    id: text,
    name: text,
    input: fc.dictionary(text, fc.jsonValue({ maxDepth: 2 })),
  }),
);
const message = fc.record({
  role: fc.constantFrom('user', 'assistant', 'system'),
  content: fc.oneof(text, fc.array(block, { maxLength: 3 })),
});
const request = fc.record({
  max_tokens: fc.constantFrom(1, 10, 100),
  messages: fc.array(message, { maxLength: 8 }),
  system: fc.jsonValue({ maxDepth: 2 }),
});
const spacing = fc.constantFrom(undefined, 1, '\t', '\r\n');

const bytesOf = (value, space?) => Buffer.from(JSON.stringify(value, null, space));
const valueOf = ({ fields, messages }) => ({
  ...Object.fromEntries([...fields].map(([key, { value }]) => [key, value])),
  messages,
});

test('a request reads as JSON.parse reads it, whatever request came before', async () => {
  const property = fc.property(request, request, spacing, fc.nat(8), (first, other, space, kept) => {
    const second = { ...other, messages: [...first.messages.slice(0, kept), ...other.messages] };
    const body = bytesOf(second, space);
    const parsed = parse(body, parse(bytesOf(first, space)));
    expect(valueOf(parsed)).toEqual(JSON.parse(body.toString()));
    expect(parsed.spans.map(({ start, end }) => JSON.parse(body.toString('utf8', start, end)))).toEqual(
      parsed.messages,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: fuzzRuns(300) });
});

test('a damaged body is refused or read rightly, never misread', async () => {
  const damage = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', '"', ',', '{', '}', '[', ']', '\\', '0', ' '));
  const property = fc.property(request, damage, (value, [place, length, inserted]) => {
    const whole = bytesOf(value);
    const at = place % whole.length;
    const body = Buffer.concat([whole.subarray(0, at), Buffer.from(inserted), whole.subarray(at + length)]);
    let parsed;
    try {
      parsed = parse(body, parse(whole));
    } catch (error) {
      expect(error).toBeInstanceOf(SyntaxError);
      return;
    }
    expect(valueOf(parsed)).toEqual(JSON.parse(body.toString()));
  });
  await fc.assert(property, { seed: 2, numRuns: fuzzRuns(1500) });
});

test('messages that have not changed are not parsed again', () => {
  const messages = Array.from({ length: 9 }, (_, index) => ({ role: 'user', content: `${index}` }));
  const first = parse(bytesOf({ model: 'a', messages }));
  const second = parse(bytesOf({ model: 'longer', messages: [...messages.with(7, messages[0]), messages[1]] }), first);
  expect(second.messages.map((each, index) => each === first.messages[index])).toEqual([
    ...Array(7).fill(true),
    false,
    true,
    false,
  ]);
});

test('nesting past the limit is told apart from other damage', () => {
  const nested = (depth) => Buffer.from(`{"messages":[],"x":${'['.repeat(depth)}${']'.repeat(depth)}}`);
  expect(parse(nested(MAX_NESTING)).messages).toEqual([]);
  expect(() => parse(nested(MAX_NESTING + 1))).toThrow(NestingError);
});

test('changing one member leaves the bytes of the others', () => {
  const object = Buffer.from('{"n":12345678901234567890,"a":"\\u00e9"}');
  expect(withMember(object, 'b', Buffer.from('1')).toString()).toBe('{"n":12345678901234567890,"a":"\\u00e9","b":1}');
  expect(withMember(object, 'a', undefined).toString()).toBe('{"n":12345678901234567890}');
});
