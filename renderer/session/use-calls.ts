import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Call, sessionsApi } from '../../shared/api/sessions.ts';
import { client, useLink } from '../api/link.ts';

/** A session's calls. Each refresh fetches only the new ones, until a change of prices makes the old ones stale. */
export function useCalls(sessionId: string): UseQueryResult<Call[]> {
  return useQuery({
    queryKey: [sessionsApi.calls.name, sessionId, useLink((link) => link.settingsChanges)],
    async queryFn({ client: cache, queryKey }) {
      let known = cache.getQueryData<Call[]>(queryKey) ?? [];
      for (;;) {
        const { calls, more } = await client.call(sessionsApi.calls, { sessionId, after: known.at(-1)?.id });
        known = [...known, ...calls];
        if (!more) return known;
      }
    },
    meta: { topics: ['calls'], sessionId },
    placeholderData: keepPreviousData,
  });
}
