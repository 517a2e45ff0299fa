import { readPolicy } from '../store/choices.ts';
import { LIVE_MS } from '../store/sessions.ts';
import type { Policy } from '../strategy/policy.ts';
import { DEFAULT_POLICY } from '../strategy/policy.ts';
import type { SteeringContext } from './context.ts';

const MOST_REMEMBERED = 1000;

export interface Policies {
  policyFor(this: void, sessionId: string, project: string | null): Policy;
  /** It began a call within the last hour, by a clock that cannot jump. */
  isInUse(this: void, sessionId: string): boolean;
  forget(sessionIds?: readonly string[]): void;
}

export function createPolicies({ store, serve }: SteeringContext): Policies {
  const recent = new Map<string, { policy: Policy; askedAt: number }>();

  function read(sessionId: string, project: string | null): Policy | undefined {
    try {
      return store.isOpen() ? store.read((db) => readPolicy(db, sessionId, project, serve.strategy)) : undefined;
    } catch {
      // The store reports its own trouble.
      return undefined;
    }
  }

  return {
    policyFor(sessionId, project) {
      // With the choices unreadable, a session keeps its last policy. A new one is left alone: the user may have paused.
      const policy = read(sessionId, project) ??
        recent.get(sessionId)?.policy ?? { ...DEFAULT_POLICY, strategy: 'off' };
      recent.delete(sessionId);
      recent.set(sessionId, { policy, askedAt: performance.now() });
      if (recent.size > MOST_REMEMBERED) recent.delete(recent.keys().next().value ?? sessionId);
      return policy;
    },
    isInUse: (sessionId) => performance.now() - (recent.get(sessionId)?.askedAt ?? -Infinity) < LIVE_MS,
    forget(sessionIds) {
      for (const sessionId of sessionIds ?? recent.keys()) recent.delete(sessionId);
    },
  };
}
