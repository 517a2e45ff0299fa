import { createContext, type ReactNode, use } from 'react';
import { type Overview, overviewApi } from '../../shared/api/overview.ts';
import { useQuery } from '../api/use-query.ts';
import { Loaded } from '../kit/loaded.tsx';

const OverviewContext = createContext<Overview | null>(null);

/** One request serves every part of the screen that shows today's state. */
export function OverviewProvider({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery(overviewApi.get, undefined, ['calls', 'settings', 'incidents', 'status']);
  return <Loaded query={query}>{(overview) => <OverviewContext value={overview}>{children}</OverviewContext>}</Loaded>;
}

export function useOverview(): Overview {
  const overview = use(OverviewContext);
  if (!overview) throw new Error('useOverview needs an OverviewProvider above it');
  return overview;
}

/** Someone with one client never meets the name of either. */
export function useHasSeveralClients(): boolean {
  const { live, resting, accounts } = useOverview();
  return new Set([...live, ...resting, ...accounts].map(({ client }) => client)).size > 1;
}
