import { connectionApi } from '../../shared/api/connection.ts';
import { useQuery } from '../api/use-query.ts';
import { useOverview } from '../overview/context.tsx';

/** False until it is known, and in the demo. */
export function useNeedsConnecting(): boolean {
  const { demo } = useOverview().status;
  const connection = useQuery(connectionApi.status, undefined, ['connection']).data;
  return !demo && connection !== undefined && connection.state !== 'connected';
}
