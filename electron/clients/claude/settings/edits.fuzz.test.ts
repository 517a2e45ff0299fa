import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { fuzzRuns } from '../../../../test/support/fuzz.ts';
import { addEntries, hasEntry, removeEntries } from '../../../edits/json/entries.ts';
import { planEntries } from './plan.ts';
import { decodeJson } from '../../../edits/json/format.ts';

const runs = { seed: 7528, numRuns: fuzzRuns(150) };
const text = fc.string({ unit: 'grapheme', maxLength: 8 });
const anything = fc
  .jsonValue({ maxDepth: 2, stringUnit: 'grapheme' })
  .map((value) => JSON.parse(JSON.stringify(value)));
const optional = (shape) => fc.record(shape, { requiredKeys: [], noNullPrototype: true });
const hooks = fc.array(fc.record({ hooks: fc.array(fc.record({ command: text }), { maxLength: 2 }) }), {
  maxLength: 2,
});

const settings = optional({
  model: anything,
  env: optional({ A: text, ANTHROPIC_BASE_URL: text, ENABLE_TOOL_SEARCH: text }),
  permissions: optional({ allow: fc.array(text, { maxLength: 3 }), deny: anything }),
  hooks: optional({ SessionStart: hooks, Stop: hooks }),
  'z"\\': anything,
}).map((value) => JSON.parse(JSON.stringify(value)));

const entries = fc
  .record({ folder: text, wasDirect: fc.boolean(), statusLine: fc.boolean(), mod: fc.boolean() })
  .map(({ folder, wasDirect, ...plan }) =>
    planEntries({
      ...plan,
      configDir: `/${folder}`,
      dataDir: `/${folder.replaceAll(':', '')}`,
      proxy: { port: 1, gateway: null, wasDirect },
      chosen: {},
    }),
  );

const gaps = fc.array(fc.constantFrom('', ' ', '\t', '\n', '\r\n', '\r', '\n  ', '\r\n\t', ' \n\n    '), {
  minLength: 1,
});

/** A way to write a value down: as a formatter would, or with any white space between any two tokens. */
const layout = fc.oneof(
  fc.tuple(fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n')).map(
    ([indent, end]) =>
      (value) =>
        `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', end),
  ),
  gaps.map((spaces) => (value) => {
    const tokens = JSON.stringify(value).match(/"(?:[^"\\]|\\.)*"|[{}[\],:]|[^"{}[\],:]+/g);
    return tokens.map((token, index) => token + spaces[index % spaces.length]).join('');
  }),
);

it('adds every entry to any settings, and taking them out leaves the text as it was', () => {
  const property = fc.property(settings, layout, entries, (value, write, wanted) => {
    const before = write(value);
    const { text: after, edit } = addEntries(before, wanted);
    expect(wanted.filter((entry) => !hasEntry(after, entry))).toEqual([]);
    expect(JSON.parse(after).env.ANTHROPIC_BASE_URL).toBe('http://127.0.0.1:1');
    // Only the white space inside an empty object or list is not remembered.
    const tight = (json) => json.replace(/([{[])[ \t\r\n]+([}\]])/g, '$1$2');
    expect(tight(removeEntries(after, edit))).toBe(tight(before));
  });
  return fc.assert(property, runs);
});

it('takes out only our entries after the file was reformatted and added to', () => {
  const property = fc.property(settings, layout, layout, entries, text, (value, write, rewrite, wanted, added) => {
    const { text: after, edit } = addEntries(write(value), wanted);
    const edited = JSON.parse(after);
    const group = { hooks: [{ command: added }] };
    edited.hooks.SessionStart.push(group);
    edited.env.LATER = added;
    expect(JSON.parse(removeEntries(rewrite(edited), edit))).toEqual({
      ...value,
      env: { ...value.env, LATER: added },
      hooks: { ...value.hooks, SessionStart: [...(value.hooks?.SessionStart ?? []), group] },
    });
  });
  return fc.assert(property, runs);
});

it('accepts a damaged file only if it is still a JSON object, and otherwise names a place', () => {
  const debris = fc.oneof(
    fc.constantFrom('', ',', '"', '}', '//', '/**/', '\\', '\0', '\u00a0', '\u2028', '\v', '-', '01'),
    text,
  );
  const property = fc.property(settings, layout, fc.nat(), fc.nat(3), debris, (value, write, at, length, put) => {
    const whole = write(value);
    const bytes = Buffer.from(whole.slice(0, at % whole.length) + put + whole.slice((at % whole.length) + length));
    const source = bytes.toString().replace(/^\uFEFF/, '');
    const read = () => decodeJson({ path: 'settings.json', bytes });
    if (source.trim() === '') expect(read().text).toBe('{}\n');
    else if (isObject(source)) expect(read().encode(read().text)).toEqual(bytes);
    else expect(read).toThrow(/^settings.json is not valid: line \d+, column \d+: /);
  });
  return fc.assert(property, { ...runs, numRuns: fuzzRuns(500) });
});

function isObject(source) {
  try {
    return JSON.parse(source) !== null && source.trimStart().startsWith('{');
  } catch {
    return false;
  }
}
