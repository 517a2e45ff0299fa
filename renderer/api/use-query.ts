import { keepPreviousData, useQuery as useCachedQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Topic } from '../../shared/api/events.ts';
import type { InputOf, OutputOf, Route } from '../../shared/api/route.ts';
import { client } from './link.ts';

/**
 * Loads now, and again whenever the service announces a change to one of the topics. Nothing polls. Pass `undefined`
 * as the input of a route that takes none.
 */
export function useQuery<R extends Route>(
  route: R,
  input: InputOf<R>,
  topics: readonly Topic[],
): UseQueryResult<OutputOf<R>> {
  return useCachedQuery({
    queryKey: [route.name, input, topics],
    queryFn: () => client.call<Route>(route, input),
    meta: { topics, sessionId: (input as { sessionId?: string } | undefined)?.sessionId },
    placeholderData: keepPreviousData,
  }) as UseQueryResult<OutputOf<R>>;
}
