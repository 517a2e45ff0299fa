import type { Change, Topic } from '../../../shared/api/events.ts';
import { TOPICS } from '../../../shared/api/events.ts';

/** The first change goes out at once. Those that follow within this time go out as one. */
const QUIET_MS = 100;
const MOST_SESSION_IDS = 100;

export interface Events {
  /** Cheap, and free with no listener. With no session, the change concerns any. */
  publish(topic: Topic, sessionId?: string): void;
  publishAll(): void;
  /** For a change that the clock alone brings. It replaces the time set before. */
  publishAfter(ms: number, topic: Topic): void;
  subscribe(listener: (change: Change) => void): () => void;
}

export function createEvents(): Events {
  const listeners = new Set<(change: Change) => void>();
  const topics = new Set<Topic>();
  const sessionIds = new Set<string | undefined>();
  let flushing: NodeJS.Timeout | undefined;
  let alarm: NodeJS.Timeout | undefined;

  function flush(): void {
    flushing = undefined;
    if (topics.size === 0) return;
    const named = [...sessionIds].filter((id) => id !== undefined);
    const anySession = sessionIds.has(undefined) || named.length > MOST_SESSION_IDS;
    const change = { topics: [...topics], sessionIds: anySession ? null : named };
    topics.clear();
    sessionIds.clear();
    flushing = setTimeout(flush, QUIET_MS).unref();
    for (const listener of listeners) {
      try {
        listener(change);
      } catch (error) {
        // Thrown from a timer, it would end the process and every stream with it.
        console.error(error);
      }
    }
  }

  function publish(topic: Topic, sessionId?: string): void {
    if (listeners.size === 0) return;
    topics.add(topic);
    // The status is no session's, and must not make every session's page fetch again.
    if (topic !== 'status') sessionIds.add(sessionId);
    flushing ??= setTimeout(flush, 0).unref();
  }

  return {
    publish,
    publishAll: () => TOPICS.forEach((topic) => publish(topic)),
    publishAfter(ms, topic) {
      clearTimeout(alarm);
      alarm = setTimeout(() => publish(topic), ms).unref();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
