// What a session's next call will cost, from the quotes that are stored with its conversations.
import type { Usage } from '../../shared/usage.ts';
import type { Session } from '../../shared/api/sessions.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import type { Currency } from '../../shared/plan.ts';
import type { Leaving, NextCall, Period, Quote } from '../../shared/quote.ts';
import type { InForce, Settings } from '../../shared/settings.ts';
import type { CostModel } from '../core/cost/cost-model.ts';
import { costOfLeaving, nextCallOf, payerOf, type Quotes } from '../core/cost/next-call.ts';
import { readKeptMeters } from './meters.ts';
import type { Db } from './store.ts';

/** The session, and the latest call of its main thread. */
export interface Quoted extends Pick<Session, 'id' | 'account' | 'currency'> {
  inForce: InForce;
  /** As stored with that call, and null for an unpriced one. */
  restoreUsd: number | null;
  /** The client has had the history summarised since. */
  isCompacted: boolean;
}

function readQuotes(db: Db, sessionId: string): Quotes | undefined {
  const rows = db
    .prepare<{ id: string; quote: string }>(
      'SELECT id, quote FROM conversations WHERE session_id = ? AND quote NOTNULL',
    )
    .all(sessionId)
    .map(({ id, quote }) => ({ isMain: id === MAIN_CONVERSATION, quote: JSON.parse(quote) as Quote }));
  const main = rows.find(({ isMain }) => isMain)?.quote;
  return main && { main, subagents: rows.filter(({ isMain }) => !isMain).map(({ quote }) => quote) };
}

export function readNextCall(
  db: Db,
  session: Quoted,
  { costs, settings, now }: { costs: Record<Currency, CostModel>; settings: Settings; now: number },
): Pick<Session, 'nextCall' | 'restoreUsd'> {
  const quotes = readQuotes(db, session.id);
  if (!quotes) return session.isCompacted ? { nextCall: null, restoreUsd: 0 } : withoutQuote(session);
  const { main } = quotes;
  const payer = payerOf(main, settings.currency, readKeptMeters(db, session.account), now);
  return {
    nextCall: nextCallOf(quotes, session.inForce, { costs: costs[payer.currency], payer, now }),
    restoreUsd:
      main.effects.compress === 'same' && session.restoreUsd !== null ? 0 : costOfLeaving(main, costs.list, now),
  };
}

/** Releases 0.1 and 0.2 stored no quotes. Their sessions say that the history would be resent, and name no price. */
function withoutQuote({ restoreUsd, currency }: Quoted): Pick<Session, 'nextCall' | 'restoreUsd'> {
  const leaving: Leaving = { effect: 'resends', cost: null, inPlaceOf: null };
  const unknown = { cachedUntil: null, holdsUntil: null, cost: null, baselineCost: null };
  const nextCall: NextCall = { currency, ...unknown, compress: leaving, off: leaving, direct: leaving };
  return { nextCall: restoreUsd ? nextCall : null, restoreUsd };
}

function requote(db: Db, sessionId: string, asItIs: (period: Period, quote: Quote) => Period['asItIs']): void {
  const quote = readQuotes(db, sessionId)?.main;
  if (!quote) return;
  const periods = quote.periods.map((period) => ({ ...period, asItIs: asItIs(period, quote) }));
  db.prepare('UPDATE conversations SET quote = ? WHERE session_id = ? AND id = ?').run(
    JSON.stringify({ ...quote, periods }),
    sessionId,
    MAIN_CONVERSATION,
  );
}

/** After a checkpoint of the mod's has failed: each of its sessions is quoted as if none were to be made. */
export function withdrawQuotedCuts(db: Db): void {
  const sql = `SELECT session_id AS sessionId FROM conversations AS quoted WHERE id = ? AND quote NOTNULL
    AND (SELECT via FROM calls WHERE session_id = quoted.session_id ORDER BY at DESC LIMIT 1) = 'mod'`;
  for (const { sessionId } of db.prepare<{ sessionId: string }>(sql).all(MAIN_CONVERSATION))
    requote(db, sessionId, ({ compress }) => compress);
}

/** After the client has taken a checkpoint between calls. Its price holds for that model, and while the cache stays as it was. */
export function quoteCheckpoint(db: Db, sessionId: string, priced: { at: number; model: string; usage: Usage }): void {
  requote(db, sessionId, (period, { model, periods }) => {
    const current = periods.find(({ until }) => until === null || until >= priced.at);
    return period === current && model === priced.model ? priced.usage : null;
  });
}
