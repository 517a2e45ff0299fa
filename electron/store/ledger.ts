// Writes calls to the ledger, and prices them again when a price changes.
import { addCallToTurn } from './turns.ts';
import { type CallRecord, MAIN_CONVERSATION } from '../../shared/calls.ts';
import { startOfPrompt } from '../../shared/first-prompt.ts';
import { priceCall, wasBilled } from '../core/cost/costs.ts';
import { tallyOf } from '../core/report/tally.ts';
import type { StoredAccount } from './accounts.ts';
import { type CallRow, toPriceable, toPricedColumns, toRow } from './call-rows.ts';
import { choiceOfDeleted } from './deleted-sessions.ts';
import { planFinder } from './plans.ts';
import { readCatalog } from './prices.ts';
import { LIVE_MS } from './sessions.ts';
import type { Db } from './store.ts';
import { addToSums, clearSums } from './sums.ts';

// Calls that overlap finish out of order, but one that is hours earlier than the last means that the clock was set back.
const SAVE_SESSION = `
  INSERT INTO sessions (id, client, account, project, started_at, last_at, touched_at, shown_call, strategy, level, switched_from)
  VALUES (:id, :client, :account, :project, :at, :at, :now, :callId, :strategy, :level, :switchedFrom)
  ON CONFLICT DO UPDATE SET
    client = :client,
    account = :account,
    project = coalesce(project, :project),
    started_at = iif(shown_call IS NULL, :at, min(started_at, :at)),
    last_at = iif(shown_call IS NULL OR last_at - :at > ${LIVE_MS}, :at, max(last_at, :at)),
    touched_at = :now,
    shown_call = iif(:shown OR shown_call IS NULL, :callId, shown_call),
    has_content = 1`;

const SAVE_CONVERSATION = `
  INSERT INTO conversations (session_id, id, agent_type, first_prompt, model, quote)
  VALUES (:sessionId, :id, :agentType, :firstPrompt, :model, :quote)
  ON CONFLICT DO UPDATE SET
    agent_type = coalesce(agent_type, :agentType),
    first_prompt = coalesce(first_prompt, :firstPrompt),
    model = iif(:answeredTurn, :model, model),
    quote = iif(:outdatesQuote, :quote, coalesce(:quote, quote))`;

const COUNT_MODEL = `
  INSERT INTO billed_models (model, session_id, calls) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET calls = calls + 1`;

/** Retention counts from `now`. */
export function recordCall(db: Db, call: CallRecord, account: StoredAccount, now: number): void {
  const catalog = readCatalog(db);
  const tally = tallyOf(call, catalog, call.currency === 'plan' ? account.startingWeights.write : undefined);
  const row = toRow(call, account, priceCall(call, catalog), tally);
  const callId = insertRow(db, row);
  addToSums(db, row, tally);
  addCallToTurn(db, call, account.id);

  const answeredTurn = call.kind === 'turn' && wasBilled(call);
  const deleted = choiceOfDeleted(db, call.sessionId);
  db.prepare(SAVE_SESSION).run({
    ...(deleted ?? { strategy: null, level: null, switchedFrom: null }),
    id: call.sessionId,
    client: account.client,
    account: account.id,
    project: call.project,
    at: row.at,
    now: Math.round(now),
    callId,
    shown: Number(answeredTurn && call.conversationId === MAIN_CONVERSATION),
  });
  db.prepare(SAVE_CONVERSATION).run({
    sessionId: call.sessionId,
    id: call.conversationId,
    agentType: call.agentType,
    // A side call's prompt is the client's, and not the user's.
    firstPrompt: call.kind === 'side' || deleted ? null : startOfPrompt(call.firstPrompt ?? '') || null,
    model: call.model,
    answeredTurn: Number(answeredTurn),
    quote: call.quote ? JSON.stringify(call.quote) : null,
    outdatesQuote: Number(answeredTurn || (call.kind === 'compaction' && wasBilled(call))),
  });
  if (!wasBilled(call)) return;
  for (const model of new Set([call, ...call.extraUsage].map((part) => part.model))) {
    db.prepare(COUNT_MODEL).run(model, call.sessionId);
  }
}

let insertSql: string | undefined;

function insertRow(db: Db, row: Omit<CallRow, 'id'>): number | bigint {
  const values = Object.values(row);
  insertSql ??= `INSERT INTO calls (${Object.keys(row).join(', ')}) VALUES (${values.map(() => '?').join(', ')})`;
  return db.prepare(insertSql).run(values).lastInsertRowid;
}

/** Reprices one of the sessions that wait for it. False where none does. */
export function repriceNextSession(db: Db): boolean {
  const session = db.prepare<{ id: string }>('SELECT id FROM sessions WHERE needs_repricing LIMIT 1').get();
  if (!session) return false;
  const catalog = readCatalog(db);
  const planOf = planFinder(db);
  clearSums(db, session.id);
  for (const row of db.prepare<CallRow>('SELECT * FROM calls WHERE session_id = ?').all(session.id)) {
    const call = toPriceable(row);
    const tally = tallyOf(call, catalog, call.currency === 'plan' ? planOf(row.account).weights.write : undefined);
    const cells = toPricedColumns(priceCall(call, catalog), tally);
    const columns = Object.keys(cells).map((column) => `${column} = ?`);
    db.prepare(`UPDATE calls SET ${columns.join(', ')} WHERE id = ?`).run(Object.values(cells), row.id);
    addToSums(db, row, tally);
  }
  db.prepare('UPDATE sessions SET needs_repricing = 0 WHERE id = ?').run(session.id);
  return true;
}
