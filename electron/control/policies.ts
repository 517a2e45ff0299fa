import { LRUCache } from 'lru-cache';
import { readPolicy } from '../store/choices.ts';
import { LIVE_MS } from '../store/sessions.ts';
import type { Policy } from '../core/strategy/policy.ts';
import { DEFAULT_POLICY } from '../store/default-policy.ts';
import type { SteeringContext } from './support/context.ts';

interface Reading {
  policy: Policy;
  /** The same for two readings that must give the same policy. */
  basis: string;
}

const MOST_REMEMBERED = 1000;
const LEFT_ALONE: Reading = { policy: { ...DEFAULT_POLICY, strategy: 'off' }, basis: '' };

export interface Policies {
  policyFor(this: void, sessionId: string, project: string | null): Policy;
  /** It began a call within the last hour, by a clock that cannot jump. */
  isInUse(this: void, sessionId: string): boolean;
  forget(sessionIds?: readonly string[]): void;
}

export function createPolicies({ store, serve }: SteeringContext): Policies {
  const recent = new LRUCache<string, Reading & { askedAt: number }>({ max: MOST_REMEMBERED });

  /** Checked on every call, so that a choice made by any process holds from the next one. */
  function read(sessionId: string, project: string | null): Reading | undefined {
    if (!store.isOpen()) return undefined;
    try {
      return store.read((db) => {
        const basis = `${db.choicesVersion()} ${serve.strategy} ${project}`;
        const known = recent.get(sessionId);
        return known?.basis === basis ? known : { basis, policy: readPolicy(db, sessionId, project, serve.strategy) };
      });
    } catch {
      // The store reports its own trouble.
      return undefined;
    }
  }

  return {
    policyFor(sessionId, project) {
      // With the choices unreadable, a session keeps its last policy. A new one is left alone: the user may have paused.
      const { policy, basis } = read(sessionId, project) ?? recent.get(sessionId) ?? LEFT_ALONE;
      recent.set(sessionId, { policy, basis, askedAt: performance.now() });
      return policy;
    },
    isInUse: (sessionId) => performance.now() - (recent.peek(sessionId)?.askedAt ?? -Infinity) < LIVE_MS,
    forget(sessionIds) {
      for (const sessionId of sessionIds ?? [...recent.keys()]) recent.delete(sessionId);
    },
  };
}
