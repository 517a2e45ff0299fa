import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import type { Limit } from '../../shared/plan.ts';
import { formatAmount } from '../../shared/report/bill.ts';
import { describeResume, priceOfResuming, unitOfQuote } from '../../shared/report/leaving.ts';
import { formatTimeLeft, useNow } from '../app/time.ts';

interface CacheProps {
  session: Session;
  /** The limit that the figures around it are shares of. With it, a large session that is cold gives its price. */
  pricedIn?: readonly Limit[];
}

/** How long the provider still holds the session's history, after which its next call writes all of it again. */
export function CacheLeft({ session, pricedIn }: CacheProps): ReactNode {
  const until = session.nextCall?.cachedUntil ?? undefined;
  // The clock may not have ticked since the latest call.
  const now = Math.max(useNow(until), session.lastAt);
  if (until === undefined) return null;
  if (until > now)
    return <span title="Until the cache expires. Each call renews it.">cache {formatTimeLeft(until - now)}</span>;
  const cost = priceOfResuming(session, now)?.cost;
  const price = pricedIn && cost !== undefined && formatAmount(cost, { ...unitOfQuote(session), limits: pricedIn });
  return <span title={describeResume(session, now)}>{price ? `cold, next call ${price}` : 'cache cold'}</span>;
}
