import type { ReactNode } from 'react';
import { dataApi } from '../../shared/api/settings.ts';
import { useQuery } from '../api/use-query.ts';

/** Words for a dialog that deletes, shown only where a damaged database has been set aside. */
export function IfDamagedCopies({ children }: { children: ReactNode }): ReactNode {
  const stored = useQuery(dataApi.summary, undefined, ['calls']).data;
  return stored && stored.damagedCopies > 0 && <span className="paragraph">{children}</span>;
}
