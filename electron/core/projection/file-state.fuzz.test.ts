import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzRuns } from '../../../test/support/fuzz.ts';
import { historyOf, type Made, numbered } from '../../../test/support/rounds.ts';
import { isWhole, textOfRun } from './file-state.ts';
import { World } from './world.ts';

const piece = fc.string({
  unit: fc.constantFrom('a', 'b', 'c', 'd', '\n', '\n', '\t', ' ', '$&', '$1', 'é'),
  maxLength: 6,
});
const content = fc.array(piece, { minLength: 4, maxLength: 25 }).map((parts) => `start${parts.join('')}`);
const step = fc.record({
  kind: fc.constantFrom('read', 'range', 'range', 'write', 'edit', 'edit', 'edit', 'all'),
  path: fc.constantFrom('/p/src/a.ts', 'src/a.ts', './src/../src/a.ts', '/p//src/a.ts'),
  at: fc.nat(),
  length: fc.integer({ min: 1, max: 9 }),
  piece,
  content,
});

/** Does to the text what the client would, and gives the call that it would record. */
function perform(text: string, { kind, path: file_path, at, length, piece: to, content: whole }): [string, Made] {
  if (kind === 'read') return [text, ['Read', { file_path }, numbered(text)]];
  if (kind === 'write') return [whole, ['Write', { file_path, content: whole }, 'File created']];
  const lines = text.split('\n');
  const offset = 1 + (at % lines.length);
  if (kind === 'range')
    return [
      text,
      [
        'Read',
        { file_path, offset, limit: length },
        numbered(lines.slice(offset - 1, offset - 1 + length).join('\n'), offset),
      ],
    ];
  const from = text.substr(at % Math.max(1, text.length), length) || 'x';
  const parts = text.split(to === '' && !from.endsWith('\n') && text.includes(`${from}\n`) ? `${from}\n` : from);
  const input = { file_path, old_string: from, new_string: to, replace_all: kind === 'all' };
  const fails = parts.length === 1 || (kind === 'edit' && text.indexOf(from) !== text.lastIndexOf(from));
  return fails
    ? [text, ['Edit', input, 'No single match', { is_error: true }]]
    : [parts.join(to), ['Edit', input, 'Updated']];
}

test('a file in the world is one entry, and equals the result of its edits unless it says that it may not', async () => {
  let certain = 0;
  const property = fc.property(content, fc.array(step, { minLength: 1, maxLength: 10 }), (start, steps) => {
    let text = start;
    const calls = steps.map((each) => {
      const [next, call] = perform(text, each);
      text = next;
      return call;
    });
    const world = new World('/p');
    world.advance(historyOf(...calls), calls.length);
    expect([...world.files.states.keys()].filter((path) => path !== '/p/src/a.ts')).toEqual([]);
    const state = world.files.states.get('/p/src/a.ts');
    if (!state || state.doubt) return;
    certain++;
    for (const run of state.runs)
      expect(textOfRun(run)).toBe(
        text
          .split('\n')
          .slice(run.first - 1, run.first - 1 + run.lines.length)
          .join('\n'),
      );
    if (isWhole(state)) expect(textOfRun(state.runs[0])).toBe(text);
  });
  await fc.assert(property, { seed: 3, numRuns: fuzzRuns(2000) });
  expect(certain).toBeGreaterThan(fuzzRuns(2000) / 2);
});
