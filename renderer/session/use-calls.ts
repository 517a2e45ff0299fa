import { useEffect, useRef } from 'react';
import { type Call, sessionsApi } from '../../shared/api/sessions.ts';
import { client, onChange } from '../api/link.ts';
import { type Query, useLive } from '../api/use-query.ts';

/** A session's calls. Each refresh fetches only the new ones, until a change of prices makes the old ones stale. */
export function useCalls(sessionId: string): Query<Call[]> {
  const known = useRef({ calls: [] as Call[] });
  useEffect(
    () =>
      onChange(({ topics }) => {
        if (topics.includes('settings')) known.current = { calls: [] };
      }),
    [],
  );
  const load = async (): Promise<Call[]> => {
    const cache = known.current;
    for (;;) {
      const { calls, more } = await client.call(sessionsApi.calls, { sessionId, after: cache.calls.at(-1)?.id });
      if (calls.length > 0) cache.calls = [...cache.calls, ...calls];
      if (!more) return cache.calls;
    }
  };
  return useLive({ key: sessionId, load, topics: ['calls', 'settings'], sessionId });
}
