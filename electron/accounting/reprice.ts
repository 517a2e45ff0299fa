import { repriceNextSession } from '../store/ledger.ts';
import type { AccountingContext } from './context.ts';
import { yieldToCalls } from './long-work.ts';

/** Prices again, a session at a time, the calls whose model's price has changed. */
export async function repriceMarked(context: Pick<AccountingContext, 'store' | 'events' | 'stopping'>): Promise<void> {
  let repriced = 0;
  for (; context.store.write(repriceNextSession); repriced++) await yieldToCalls(context.stopping);
  if (repriced > 0) context.events.publish('calls');
}
