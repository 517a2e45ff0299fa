import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { accuracyOf } from '../../core/predictor/statistics.ts';
import { accuracyOfForecasts, adaptInOrder, crossValidate } from './calls.ts';
import { readRuns, realPrompts } from './data.ts';
import { fitLogistic, fitRidge } from './linear.ts';

const UNKNOWN = [
  'model',
  'model_class',
  'input_tokens',
  'cache_write_tokens',
  'cache_read_tokens',
  'output_tokens',
  'passed',
];

/** Three repositories of one session each, with twenty prompts. */
function prompts(describe: (repository: number, index: number) => [text: string, calls: number]) {
  const rows = [0, 1, 2].flatMap((repository) =>
    Array.from({ length: 20 }, (_, index) => {
      const [text, turns] = describe(repository, index);
      const task = { task_id: `${repository} ${index}`, text, full_chars: text.length, split_key: '' };
      const where = {
        group: `r${repository}`,
        session: `s${repository}`,
        turn_index: index,
        context_tokens_at_start: 30_000,
      };
      return {
        ...Object.fromEntries(UNKNOWN.map((name) => [name, null])),
        ...task,
        ...where,
        source: 'sessions-prompt',
        agent: '',
        turns,
      };
    }),
  );
  const file = gzipSync(rows.map((row) => JSON.stringify(row)).join('\n'));
  return realPrompts(readRuns(throwawayFolder({ 'tasks.jsonl.gz': file, 'runs.jsonl.gz': file })));
}

const example = (value, target) => ({ vector: { indexes: [0], values: [value] }, target, weight: 1 });

test('the regressions find the known answers', () => {
  expect(fitRidge([example(1, 2), example(2, 4)], 1)[0]).toBeCloseTo(10 / 6);
  const threeInFour = Array.from({ length: 4000 }, (_, index) => example(1, index % 4 ? 1 : 0));
  expect(fitLogistic(threeInFour, 1)[0]).toBeCloseTo(Math.log(3), 2);
});

test('a pattern that repositories share is learnt', () => {
  const shared = prompts((_, index) => (index % 2 ? ['implement the feature and test it', 30] : ['why?', 2]));
  expect(accuracyOfForecasts(crossValidate(shared, 'text')).r2).toBeGreaterThan(0.8);
});

test("one that is a repository's own earns nothing in cross-validation, until the model adapts", () => {
  const own = crossValidate(
    prompts((repository) => [['aaa', 'bbb', 'ccc'][repository], [2, 10, 50][repository]]),
    'text',
  );
  expect(accuracyOfForecasts(own).r2).toBeLessThan(0);
  expect(accuracyOfForecasts(adaptInOrder(own)).r2).toBeGreaterThan(0.3);
});

test("a prompt's situation holds no outcome but those before it", () => {
  const [first, , third] = prompts((_, index) => ['go', index + 1]);
  expect([first.situation.earlierCalls, third.situation.earlierCalls]).toEqual([[], [1, 2]]);
});

test('accuracy counts both ends of a range, and of a factor of two', () => {
  const trials = [1, 2, 8, 9, 11].map((actual) => ({ actual, expected: { p10: 2, p50: 4, p90: 9 } }));
  expect(accuracyOf(trials)).toMatchObject({ prompts: 5, withinTwofold: 0.4, inRange: 0.6 });
});
