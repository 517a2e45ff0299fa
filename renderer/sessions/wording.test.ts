import { expect, test } from 'vitest';
import { nameAmong } from './wording.ts';

test('two checkouts of one name are told apart by their paths', () => {
  const all = ['/work/shop', '/tmp/shop', '/work/blog'];
  expect(all.map((project) => nameAmong(project, all))).toEqual(['/work/shop', '/tmp/shop', 'blog']);
});
