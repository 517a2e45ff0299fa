import { QueryClient } from '@tanstack/react-query';
import { type Change, TOPICS, type Topic } from '../../shared/api/events.ts';

/** What makes a query load again. With a session named, changes to other sessions do not. */
type Interest = { topics: readonly Topic[]; sessionId?: string };

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: Interest;
  }
}

// The service is on this machine, so it answers with the network down. A closed screen keeps no data: it may be deleted.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});

/** A change to every topic, with which each connection starts, concerns even a query that follows none. */
export function concerns(change: Change, { topics, sessionId }: Interest): boolean {
  if (change.topics.length < TOPICS.length && !change.topics.some((topic) => topics.includes(topic))) return false;
  return sessionId === undefined || change.sessionIds === null || change.sessionIds.includes(sessionId);
}

export function refresh(change: Change): void {
  for (const query of queryClient
    .getQueryCache()
    .findAll({ predicate: ({ meta }) => !meta || concerns(change, meta) })) {
    const again = () =>
      queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
    // A load under way may predate the change. If it were cancelled, a busy service would let none finish.
    void Promise.resolve(query.promise).then(again, again);
  }
}
