import { expect, test } from 'vitest';
import { collectNames } from './names.ts';

const namesIn = (text: string) => [...collectNames(text, new Set())];

test('a name is a compound word of six characters or more, counted once wherever it stands', () => {
  expect(namesIn('parseHeader(max_size, 3f9a2c1) é parseHeader')).toEqual(
    ['parseHeader', 'max_size', '3f9a2c1'].flatMap(namesIn),
  );
  expect(namesIn('parseHeader max_size 3f9a2c1')).toHaveLength(3);
  expect(namesIn(`ordinary Capital aB __init__ 1234567 ${'aB'.repeat(41)}`)).toEqual([]);
});
