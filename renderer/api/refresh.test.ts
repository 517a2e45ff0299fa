import { QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test } from 'vitest';
import { EVERYTHING_CHANGED } from '../../shared/api/events.ts';
import { concerns, queryClient, refresh } from './refresh.ts';

test('a change concerns a query only by its topic and its session, and a reconnect concerns all', () => {
  const topics = ['calls'];
  expect(concerns({ topics, sessionIds: ['a'] }, { topics, sessionId: 'a' })).toBe(true);
  expect(concerns({ topics, sessionIds: ['a'] }, { topics })).toBe(true);
  expect(concerns({ topics, sessionIds: null }, { topics, sessionId: 'b' })).toBe(true);
  expect(concerns({ topics, sessionIds: ['a'] }, { topics, sessionId: 'b' })).toBe(false);
  expect(concerns({ topics: ['status'], sessionIds: null }, { topics })).toBe(false);
  expect(concerns(EVERYTHING_CHANGED, { topics: [] })).toBe(true);
});

test('changes during a load let it finish, and then make one more', async () => {
  const answers = [];
  const queryFn = () => new Promise((answer) => answers.push(answer));
  const observer = new QueryObserver(queryClient, { queryKey: ['slow'], queryFn, meta: { topics: ['calls'] } });
  onTestFinished(observer.subscribe(() => {}));
  for (const index of [0, 1]) {
    refresh(EVERYTHING_CHANGED);
    refresh(EVERYTHING_CHANGED);
    answers[index](index);
    await expect.poll(() => observer.getCurrentResult().data).toBe(index);
    await expect.poll(() => answers).toHaveLength(index + 2);
  }
});
