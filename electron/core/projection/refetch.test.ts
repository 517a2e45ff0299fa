import { expect, test } from 'vitest';
import { bash, lines, project, read } from '../../../test/support/heads.ts';
import { historyOf, numbered } from '../../../test/support/rounds.ts';
import { refetchesIn } from './refetch.ts';

const PLACES = { folder: '/saved/', project: '/p' };
const range = (offset) => ['Read', { file_path: '/p/b.js', offset, limit: 60 }, numbered(lines(`b${offset}`), offset)];
const BEFORE: any[] = [read('/p/a.js', lines('a')), range(1), bash('git log', lines('log'))];

function subjectsOf(...after) {
  const history = historyOf(...BEFORE, bash('true'), ...after);
  return refetchesIn(history, project(BEFORE).head, PLACES).map(({ subject }) => subject);
}

test('lines or output that a checkpoint left out count once when they are fetched again, by whatever call', () => {
  expect(subjectsOf(read('a.js', lines('a')))).toEqual(['/p/a.js']);
  expect(subjectsOf(bash("sed -n '1,30p' a.js", lines('a', 30)))).toEqual(['/p/a.js']);
  expect(subjectsOf(bash('git log', lines('log')))).toEqual(['$ git log']);
  expect(subjectsOf(read('/saved/any.txt', 'text'))).toEqual(['/saved/any.txt']);
  expect(subjectsOf(read('a.js', lines('a')), read('a.js', lines('a')))).toEqual([]);
});

test('other lines of a file, and a new answer to an old question, are no refetch', () => {
  expect([subjectsOf(range(200)), subjectsOf(bash('git log', lines('newer')))]).toEqual([[], []]);
});

test("a stub in the client's own history counts as one of a checkpoint does", () => {
  const history = historyOf(bash('git log', project(BEFORE).results[2]), bash('git log', lines('log')));
  expect(refetchesIn(history, undefined, PLACES)).toHaveLength(1);
});
