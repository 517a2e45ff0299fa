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
