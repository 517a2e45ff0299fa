import { connectionApi } from '../../shared/api/connection.ts';
import { useQuery } from '../api/use-query.ts';
import { useOverview } from '../overview/context.tsx';

/** Whether no client is connected. False until it is known, and in the demo. */
export function useNeedsConnecting(): boolean {
  const { demo } = useOverview().status;
  const clients = useQuery(connectionApi.clients, undefined, ['connection']).data;
  return !demo && clients !== undefined && clients.every(({ status }) => status.state !== 'connected');
}
