import * as fc from 'fast-check';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { expect, it } from 'vitest';
import { tomlFormat } from './format.ts';

const fileOf = (text) => ({ path: 'config.toml', bytes: Buffer.from(text) });
const read = (bytes) => getStaticTOMLValue(parseTOML(bytes.toString().replace(/^\uFEFF/, ''), { tomlVersion: '1.1' }));
const ENTRY = { kind: 'value', path: ['url'], value: 'ours' };

it.each([
  ['after the last top-level key', 'a = 1 # one\n\n[t]\nb = 2\n', 'a = 1 # one\nurl = "ours"\n\n[t]\nb = 2\n'],
  ['before the first table and its comment', '# Tools\n[t]\nurl = 2\n', 'url = "ours"\n# Tools\n[t]\nurl = 2\n'],
  ['below the line that names a schema', '#:schema s.json\n[t]\n', '#:schema s.json\nurl = "ours"\n[t]\n'],
  ['after a BOM, with the line breaks in use', '\uFEFF[t]\r\n', '\uFEFFurl = "ours"\r\n[t]\r\n'],
  ['in place of a value, however its key is spelt', `  "url"\t= 'mine'  # why`, '  "url"\t= "ours"  # why'],
])('sets a key %s', (_name, before, after) => {
  expect(tomlFormat.add(fileOf(before), [ENTRY]).bytes.toString()).toBe(after);
});

it('keeps a comment that the user has put beside our key, and a value that they have changed', () => {
  const { edit } = tomlFormat.add(fileOf(''), [ENTRY]);
  expect(tomlFormat.remove(fileOf('url = "ours" # mine\na = 1\n'), edit).toString()).toBe('# mine\na = 1\n');
  expect(tomlFormat.remove(fileOf('url = "theirs"\n'), edit).toString()).toBe('url = "theirs"\n');
});

it.each([
  ['a = 1\nb = what\n', 'near line 2'],
  ['a = 1\na = 2\n', 'near line 2'],
  ['[url]\n', 'multiple times'],
  ['a = 1\rb = 2\r', 'LF or CRLF'],
  [Buffer.from('\uFEFFa = 1', 'utf16le'), 'UTF-8'],
  [Buffer.from('a = "caf\u00E9"', 'latin1'), 'UTF-8'],
  [`a = ${'['.repeat(50_000)}`, 'is not valid'],
  ['#'.repeat(1_000_001), 'larger than 1 MB'],
])('refuses a file that Codex would, and says why (%#)', (text, reason) => {
  expect(() => tomlFormat.add(fileOf(text), [ENTRY])).toThrow(reason);
});

it('changes nothing else in any layout, and takes exactly its own characters out again', async () => {
  const keys = [
    'a = 1',
    '\tb = "😀" # url = "x"',
    'c = """\nurl = "x"\n[t]\n"""',
    'd = [\n 1,\n]',
    'e.url = 1',
    "url = 'y'",
  ];
  const tables = ['[t]', 'url = "deeper"', '[[list]]'];
  const filler = fc.constantFrom('', '', '\n', '# note\n', '  \n\n');
  const lines = fc.tuple(
    fc.shuffledSubarray(keys),
    fc.subarray(tables).filter((each) => !each[0]?.startsWith('url')),
  );
  const style = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n'));
  const property = fc.asyncProperty(lines, filler, style, async (parts, between, [mark, newline, end]) => {
    const text = mark + (between + parts.flat().join(`\n${between}`) + end).replaceAll('\n', newline);
    const { bytes, edit } = tomlFormat.add(fileOf(text), [ENTRY]);
    expect(read(bytes)).toEqual({ ...read(Buffer.from(text)), url: 'ours' });
    expect(tomlFormat.remove(fileOf(bytes), edit).toString()).toBe(text);
  });
  await fc.assert(property, { seed: 2026, numRuns: 300 });
});
