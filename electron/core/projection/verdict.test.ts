import { expect, test } from 'vitest';
import { verdictOf } from './verdict.ts';

test.each([
  ['[limiter] Task 2 failed: 101\nError: no database\n 1216 pass\n 0 fail\nRan 1216 tests', '1216 pass, 0 fail'],
  ['error: expected\ntest result: ok. 4 passed; 0 failed; 0 ignored', 'test result: ok. 4 passed; 0 failed; 0 ignored'],
  ['Found 4 errors.\n 12 pass\n 0 fail', 'Found 4 errors.'],
  [' 12 pass\n 0 fail\nsrc/a.ts(1,1): error TS2304: no name', 'src/a.ts(1,1): error TS2304: no name'],
  ['a.cs(3,1): error CS0103: x\n4 Erro(s)\nTempo 00:02', 'a.cs(3,1): error CS0103: x'],
  [' 11 pass\n 3 fail\nRan 14 tests', '3 fail'],
  ['--- FAIL: TestCart\nok  \tshop/till', '--- FAIL: TestCart'],
  ['41 passed in 2s\ncoverage written', '41 passed in 2s'],
])('the verdict of %j is %j', (output, verdict) => {
  expect(verdictOf(output, false)).toEqual({ line: verdict, isOnlyLast: false });
});

test('a last line is not passed off as a verdict', () => {
  expect(verdictOf('PROBE-BAD one\nPROBE-OK two\n', false)).toEqual({ line: 'PROBE-OK two', isOnlyLast: true });
});
