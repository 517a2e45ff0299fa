import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { formatTimeLeft, useNow } from '../app/time.ts';

/** How long the provider still holds the session's history, after which its next call writes all of it again. */
export function CacheLeft({ session }: { session: Session }): ReactNode {
  const now = Math.max(useNow(), session.lastAt);
  const until = session.nextCall?.cachedUntil;
  if (!until) return null;
  if (until <= now) return <span title="The next call writes the whole context to the cache again">cache cold</span>;
  return <span title="Until the cache expires. Each call renews it.">cache {formatTimeLeft(until - now)}</span>;
}
