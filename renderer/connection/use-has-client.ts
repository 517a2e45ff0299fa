import { connectionApi } from '../../shared/api/connection.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { useQuery } from '../api/use-query.ts';

/** Whether to show what serves only one client. With none named, it serves all. Until it is known, the default client's shows. */
export function useHasClient(): (needed: ClientId | undefined) => boolean {
  const found = useQuery(connectionApi.clients, undefined, ['connection']).data?.map(({ client }) => client);
  return (needed) => needed === undefined || (found ?? [DEFAULT_CLIENT]).includes(needed);
}
