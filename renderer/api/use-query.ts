import { useEffect, useEffectEvent, useState } from 'react';
import type { Change, Topic } from '../../shared/api/events.ts';
import type { InputOf, OutputOf, Route } from '../../shared/api/route.ts';
import { oneAtATime } from '../../shared/one-at-a-time.ts';
import { client, onChange } from './link.ts';
import { concerns } from './refresh.ts';

export interface Query<Data> {
  /** The latest answer. It stays while a newer one is on its way, and after a failure. */
  data: Data | undefined;
  error: Error | undefined;
  retry: () => void;
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

interface Source<Data> {
  /** A new key loads afresh. */
  key: string;
  load: () => Promise<Data>;
  topics: readonly Topic[];
  /** Changes to other sessions are ignored. */
  sessionId?: string;
}

/** Loads now, and again whenever the service announces a change to one of the topics. Nothing polls. */
export function useLive<Data>({ key, load, topics, sessionId }: Source<Data>): Query<Data> {
  const [state, setState] = useState<{ data?: Data; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  const loadLatest = useEffectEvent(load);
  const isConcerned = useEffectEvent((change: Change) => concerns(change, topics, sessionId));

  useEffect(() => {
    let current = true;
    const refresh = oneAtATime(async () => {
      try {
        if (!current) return;
        const data = await loadLatest();
        if (current) setState({ data });
      } catch (thrown) {
        if (current) setState(({ data }) => ({ data, error: asError(thrown) }));
      }
    });
    refresh();
    const stop = onChange((change) => {
      if (isConcerned(change)) refresh();
    });
    return () => {
      current = false;
      stop();
    };
  }, [key, attempt]);

  return { data: state.data, error: state.error, retry: () => setAttempt(attempt + 1) };
}

/** `useLive` for one route. Pass `undefined` as the input of a route that takes none. */
export function useQuery<R extends Route>(route: R, input: InputOf<R>, topics: readonly Topic[]): Query<OutputOf<R>> {
  return useLive({
    key: `${route.name} ${JSON.stringify(input)}`,
    load: () => client.call<Route>(route, input) as Promise<OutputOf<R>>,
    topics,
    sessionId: sessionIdIn(input),
  });
}

function sessionIdIn(input: unknown): string | undefined {
  const named = input instanceof Object && 'sessionId' in input ? input.sessionId : undefined;
  return typeof named === 'string' ? named : undefined;
}
