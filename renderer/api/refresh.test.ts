import { expect, test } from 'vitest';
import { concerns } from './refresh.ts';

test('a change concerns a query only by its topic and its session', () => {
  expect(concerns({ topics: ['calls'], sessionIds: ['a'] }, ['calls'], 'a')).toBe(true);
  expect(concerns({ topics: ['calls'], sessionIds: ['a'] }, ['calls'], undefined)).toBe(true);
  expect(concerns({ topics: ['calls'], sessionIds: null }, ['calls'], 'b')).toBe(true);
  expect(concerns({ topics: ['calls'], sessionIds: ['a'] }, ['calls'], 'b')).toBe(false);
  expect(concerns({ topics: ['status'], sessionIds: null }, ['calls'], undefined)).toBe(false);
});
