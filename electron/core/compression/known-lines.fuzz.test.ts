import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzzRuns } from '../../../test/support/fuzz.ts';
import { compress, type Made, numbered } from '../../../test/support/rounds.ts';

const FILE = Array.from({ length: 200 }, (_, index) => `\tconst value${index + 1} = compute();`);
const read = (lines = FILE, first = 1): Made => ['Read', { file_path: '/a' }, numbered(lines.join('\n'), first)];
const edit = (to: string, output = 'Updated', extra?): Made => [
  'Edit',
  { file_path: '/a', old_string: 'old', new_string: to },
  output,
  extra,
];

describe('a file that is read again', () => {
  const changed = FILE.toSpliced(99, 1, 'one', 'two');

  test('shows what has changed in its place, and points to the rest until the next checkpoint', () => {
    const { rewrite, leans } = compress(read(), edit('one\ntwo'), read(changed));
    expect(rewrite.text.split('\n').map((row) => row.replace(/\t+const | = compute.*/g, ' ').trim())).toEqual([
      '1 value1',
      '2 value2',
      '[Plateau: lines 3-97 are exactly lines 3-97 of your last unshortened read of lines 1-200]',
      '98 value98',
      '99 value99',
      '100\tone',
      '101\ttwo',
      '102 value101',
      '103 value102',
      '[Plateau: lines 104-199 are exactly lines 103-198 of your last unshortened read of lines 1-200]',
      '200 value199',
      '201 value200',
      '[Plateau: read the file again to see every line here]',
    ]);
    expect(leans).toBe(true);
  });

  test('points to the call that wrote it', () => {
    const write: Made = ['Write', { file_path: '/a', content: FILE.join('\n') }, 'Created'];
    expect(compress(write, read()).rewrite.text).toContain(
      'lines 3-198 are exactly as you wrote them in your last Write',
    );
  });

  test.each([
    ['when it is asked for once more', [read(), read(changed), read(changed)]],
    ['after a failed edit', [read(), edit('x', 'String to replace not found', { is_error: true }), read()]],
    ['when the read is short', [read(), read(FILE.slice(50, 140), 51)]],
    ['when the lines in view are those of another file', [['Read', { file_path: '/b' }, read()[2]], read()]],
  ])('stays whole %s', (_when, steps) => expect(compress(...steps)).toBeUndefined());

  test('can always be rebuilt, exactly, from the read that it points to', async () => {
    const line = fc.oneof(fc.constantFrom('', '}', '\t\treturn undefined;', ...FILE.slice(0, 5)), fc.string());
    const change = fc.tuple(fc.nat(199), fc.nat(20), fc.array(line, { maxLength: 20 }));
    let shortened = 0;
    const property = fc.property(fc.array(change, { maxLength: 6 }), fc.nat(60), (changes, skipped) => {
      const now = changes.reduce((lines, [at, count, added]) => lines.toSpliced(at, count, ...added), FILE);
      const again = read(now.slice(skipped), skipped + 1);
      const text = compress(read(), again)?.rewrite.text;
      if (!text) return;
      shortened++;
      const rebuilt = text
        .replace(/\n.*$/, '')
        .replaceAll(/^\[Plateau: lines (\d+)-\d+ are exactly lines (\d+)-(\d+) .*$/gm, (_, first, from, to) =>
          numbered(FILE.slice(from - 1, Number(to)).join('\n'), Number(first)),
        );
      expect(rebuilt).toBe(again[2]);
    });
    await fc.assert(property, { seed: 7, numRuns: fuzzRuns(100) });
    expect(shortened).toBeGreaterThan(fuzzRuns(50));
  });
});

test("an edit's echo keeps the lines around it, and points to the call for the rest", () => {
  const rows = FILE.slice(0, 44).map((line, index) => `${`${index + 11}`.padStart(6)}→${line}`);
  const { rewrite, leans } = compress(edit(FILE.slice(2, 42).join('\n'), `The file is now:\n${rows.join('\n')}`));
  expect(rewrite.text.split('\n')).toEqual([
    'The file is now:',
    ...rows.slice(0, 3).map((row) => row.trimStart()),
    '[Plateau: lines 14-51 are exactly as you wrote them in this call]',
    ...rows.slice(-3).map((row) => row.trimStart()),
  ]);
  expect(leans).toBe(false);
});
