import type { Change, Topic } from '../../shared/api/events.ts';

export function concerns(change: Change, topics: readonly Topic[], sessionId: string | undefined): boolean {
  if (!change.topics.some((topic) => topics.includes(topic))) return false;
  return sessionId === undefined || change.sessionIds === null || change.sessionIds.includes(sessionId);
}
