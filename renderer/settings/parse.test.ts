import { expect, test } from 'vitest';
import { parseNames, parseNumber, parseOptionalNumber } from './parse.ts';

test.each([
  ['120000', 120_000],
  [' 120,000 ', 120_000],
  ['120K', 120_000],
  ['0.5m', 500_000],
  ['$2.50', 2.5],
  ['.25', 0.25],
  ['0', 0],
])('%j is read as %d', (text, value) => {
  expect(parseNumber(text)).toBe(value);
});

test.each(['', 'many', '2,50', '1,0000', '-5', '1e9', '0x10', '1.2.3', 'Infinity'])('%j is refused', (text) => {
  expect(() => parseNumber(text)).toThrow('Give a number');
});

test('an empty field is no value, and one out of range names the range', () => {
  expect(parseOptionalNumber('  ', 20_000, 1_000_000)).toBeNull();
  expect(() => parseOptionalNumber('5k', 20_000, 1_000_000)).toThrow('from 20,000 to 1,000,000');
});

test('names are split at commas and spaces, and each is kept once', () => {
  expect(parseNames(' WebFetch,, mcp__db__query WebFetch,')).toEqual(['WebFetch', 'mcp__db__query']);
});
