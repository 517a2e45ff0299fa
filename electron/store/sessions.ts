// Reports on sessions.
import type { Call, Conversation, Session } from '../../shared/api/sessions.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { describeFailure } from '../../shared/failures.ts';
import { LARGE_SESSION_TOKENS } from '../../shared/report/leaving.ts';
import type { Choice } from '../../shared/settings.ts';
import type { Strategy } from '../../shared/strategies.ts';
import { listPrices } from '../core/cost/cost-model.ts';
import { readNextCall } from './quotes.ts';
import { planCosts } from '../core/cost/plan.ts';
import { listingOf } from '../core/cost/prices.ts';
import { type CallRow, toCall } from './call-rows.ts';
import { planFinder } from './plans.ts';
import { readCatalog } from './prices.ts';
import { choiceAfterSwitch, readDefaults, resolveInForce, type SwitchedFrom } from './choices.ts';
import type { Db } from './store.ts';
import { readSums, totalsOfSums } from './sums.ts';

export const LIVE_MS = 60 * 60_000;
const MOST_LIVE = 50;
const RESTING = { ms: 72 * LIVE_MS, most: 8 };

/** What a report needs from outside the database. */
export interface Viewpoint {
  now: number;
  serveStrategy: Strategy | null;
}

export interface SessionQuery {
  project?: string;
  search?: string;
  /** All of them where left out. */
  limit?: number;
  offset?: number;
}

type ShownCall = Pick<
  CallRow,
  | 'model'
  | 'login'
  | 'via'
  | 'context_tokens'
  | 'baseline_context_tokens'
  | 'held_tokens'
  | 'baseline_compacted'
  | 'restore_usd'
  | 'action'
  | 'reason'
  | 'detail'
>;

interface SessionRow extends Choice, ShownCall, Pick<Session, 'client' | 'account'> {
  id: string;
  project: string | null;
  first_prompt: string | null;
  started_at: number;
  last_at: number;
  is_main_turn: number;
  is_compacted: number;
  switched_from: SwitchedFrom;
}

const JOIN_MAIN_THREAD = `
  LEFT JOIN conversations ON conversations.session_id = sessions.id AND conversations.id = '${MAIN_CONVERSATION}'`;

const SELECT_SESSIONS = `
  SELECT sessions.id, sessions.client, sessions.account, project, first_prompt, started_at, last_at,
    sessions.strategy, sessions.level, calls.model, login, via, context_tokens, baseline_context_tokens, held_tokens,
    baseline_compacted, restore_usd, action, reason, detail, switched_from,
    EXISTS (SELECT 1 FROM calls AS later WHERE later.session_id = sessions.id AND later.id > shown_call
      AND later.kind = 'compaction' AND later.conversation_id = '${MAIN_CONVERSATION}' AND later.status = 200) AS is_compacted,
    kind = 'turn' AND conversation_id = '${MAIN_CONVERSATION}' AS is_main_turn
  FROM sessions JOIN calls ON calls.id = shown_call ${JOIN_MAIN_THREAD}`;

const ONE_SESSION = `${SELECT_SESSIONS} WHERE sessions.id = ?`;

/** Most recent first. */
export function listSessions(db: Db, view: Viewpoint, query: SessionQuery = {}): Session[] {
  const { offset = 0, limit = Infinity } = query;
  const ids = matchingIds(db, query).slice(offset, offset + limit);
  return toSessions(
    db,
    view,
    ids.flatMap((id) => db.prepare<SessionRow>(ONE_SESSION).all(id)),
  );
}

export function countSessions(db: Db, query: SessionQuery = {}): number {
  return matchingIds(db, query).length;
}

/** A word of a few characters, such as "37", is in many ids by chance. */
const isInId = (word: string, id: string): boolean => word === id || (word.length >= 4 && id.includes(word));

function matchingIds(db: Db, { project, search = '' }: SessionQuery): string[] {
  // SQLite folds the case of ASCII letters only.
  const fold = (text: string): string => text.normalize().toLowerCase();
  const words = fold(search).split(/\s+/).filter(Boolean);
  return db
    .prepare<{ id: string; text: string }>(
      `SELECT sessions.id, iif(:searching, concat_ws(char(10), first_prompt, project), '') AS text
       FROM sessions ${JOIN_MAIN_THREAD}
       WHERE shown_call IS NOT NULL AND (:project IS NULL OR project = :project) ORDER BY last_at DESC`,
    )
    .all({ searching: Number(words.length > 0), project: project ?? null })
    .filter(({ id, text }) => words.every((word) => fold(text).includes(word) || isInId(word, fold(id))))
    .map(({ id }) => id);
}

export function readSession(db: Db, view: Viewpoint, id: string): Session | undefined {
  return toSessions(db, view, db.prepare<SessionRow>(ONE_SESSION).all(id))[0];
}

/** `until` is when the first of them will no longer be live, or its quote will no longer hold. */
export function liveSessions(db: Db, view: Viewpoint): { sessions: Session[]; until: number } {
  const rows = db
    .prepare<SessionRow>(`${SELECT_SESSIONS} WHERE last_at > ? AND last_at < ? ORDER BY last_at DESC LIMIT ?`)
    .all(view.now - LIVE_MS, view.now + LIVE_MS, MOST_LIVE);
  const sessions = toSessions(db, view, rows).sort((a, b) => b.startedAt - a.startedAt || a.id.localeCompare(b.id));
  const quotesEnd = sessions.map(({ nextCall }) => (nextCall?.holdsUntil ?? Infinity) + 1);
  return { sessions, until: Math.min((rows.at(-1)?.last_at ?? Infinity) + LIVE_MS, ...quotesEnd) };
}

export function restingSessions(db: Db, view: Viewpoint): Session[] {
  const rows = db
    .prepare<SessionRow>(
      `${SELECT_SESSIONS} WHERE last_at BETWEEN ? AND ? AND held_tokens >= ? ORDER BY last_at DESC LIMIT ?`,
    )
    .all(view.now - RESTING.ms, view.now - LIVE_MS, LARGE_SESSION_TOKENS, RESTING.most);
  return toSessions(db, view, rows);
}

/** Those that may well make another call. */
export function openSessions(db: Db, view: Viewpoint): Session[] {
  return [...liveSessions(db, view).sessions, ...restingSessions(db, view)];
}

export function lastCallAt(db: Db): number | null {
  return db.prepare<{ at: number }>('SELECT at FROM calls ORDER BY id DESC LIMIT 1').get()?.at ?? null;
}

/** Of the latest call, in one session or in any. A side call's failure is of no account, unless its key was refused. */
export function lastFailure(db: Db, sessionId?: string): string | null {
  const scope = sessionId === undefined ? '' : 'session_id = ? AND';
  const row = db
    .prepare<Pick<CallRow, 'status' | 'ending' | 'login'>>(
      `SELECT status, ending, login FROM calls WHERE ${scope} (kind != 'side' OR status IN (0, 401)) ORDER BY id DESC LIMIT 1`,
    )
    .get(...(sessionId === undefined ? [] : [sessionId]));
  return (row && describeFailure({ ...row, ending: row.ending ?? undefined })) ?? null;
}

/** The session of exactly this id, or else those whose ids start with it. */
export function matchSessionIds(db: Db, start: string): string[] {
  const ids = db
    .prepare<{ id: string }>('SELECT id FROM sessions WHERE shown_call IS NOT NULL AND instr(id, ?) = 1 ORDER BY id')
    .all(start)
    .map(({ id }) => id);
  return ids.includes(start) ? [start] : ids;
}

function toSessions(db: Db, { now, serveStrategy }: Viewpoint, rows: SessionRow[]): Session[] {
  const defaults = readDefaults(db, serveStrategy);
  const unpaused = { ...defaults, settings: { ...defaults.settings, paused: false } };
  const planOf = planFinder(db);
  const catalog = readCatalog(db);
  return rows.map((row) => {
    const { weights, limits } = planOf(row.account);
    const costs = { list: listPrices(catalog), plan: planCosts(weights, catalog) };
    const totals = totalsOfSums(readSums(db, { where: 'session_id = ?' }, row.id), planOf, limits);
    const inForce = resolveInForce(row, defaults);
    const choice = { strategy: row.strategy, level: row.level };
    const inherited = resolveInForce({ project: row.project, strategy: null, level: null }, unpaused);
    const restoreUsd = row.is_main_turn ? row.restore_usd : 0;
    const quoted = { ...row, currency: totals.currency, inForce, restoreUsd, isCompacted: row.is_compacted === 1 };
    return {
      id: row.id,
      client: row.client,
      account: row.account,
      project: row.project,
      firstPrompt: row.first_prompt,
      model: row.model,
      login: row.login,
      via: row.via ?? 'proxy',
      failure: lastFailure(db, row.id),
      startedAt: row.started_at,
      lastAt: row.last_at,
      // Either way, because the clock may since have been set back.
      live: Math.abs(now - row.last_at) < LIVE_MS,
      ...totals,
      contextTokens: row.is_main_turn ? row.context_tokens : 0,
      baselineContextTokens: row.is_main_turn ? row.baseline_context_tokens : 0,
      heldTokens: row.is_main_turn ? row.held_tokens : 0,
      windowTokens: listingOf(row.model, catalog)?.window ?? null,
      baselineCompacted: row.baseline_compacted === 1,
      ...readNextCall(db, quoted, { costs, settings: defaults.settings, now }),
      decision: row.is_main_turn ? { action: row.action, reason: row.reason, detail: row.detail } : null,
      inForce,
      choice,
      inherited,
      switchesTo: choiceAfterSwitch({ choice, inherited }, row.switched_from) ?? inherited.strategy,
    };
  });
}

export function listConversations(db: Db, sessionId: string): Conversation[] {
  type Row = Pick<Conversation, 'id' | 'agentType' | 'firstPrompt' | 'model' | 'startedAt' | 'lastAt'>;
  const rows = db
    .prepare<Row>(
      `SELECT id, agent_type AS agentType, first_prompt AS firstPrompt, model, startedAt, lastAt
       FROM (SELECT conversation_id, min(at) AS startedAt, max(at) AS lastAt
             FROM calls WHERE session_id = :sessionId GROUP BY conversation_id) AS spent
       JOIN conversations ON session_id = :sessionId AND id = conversation_id
       ORDER BY id != '${MAIN_CONVERSATION}', startedAt, conversations.rowid`,
    )
    .all({ sessionId });
  const sums = Map.groupBy(
    readSums(db, { table: 'conversation_sums', key: 'conversation_id', where: 'session_id = ?' }, sessionId),
    ({ key }) => key,
  );
  const planOf = planFinder(db);
  return rows.map((row) => ({ ...row, ...totalsOfSums(sums.get(row.id) ?? [], planOf) }));
}

export function listCallRows(db: Db, sessionId: string, after: number, limit: number): CallRow[] {
  return db
    .prepare<CallRow>('SELECT * FROM calls WHERE session_id = ? AND id > ? ORDER BY id LIMIT ?')
    .all(sessionId, after, limit);
}

export function listCalls(db: Db, sessionId: string, after: number, limit: number): { calls: Call[]; more: boolean } {
  const rows = listCallRows(db, sessionId, after, limit + 1);
  return { calls: rows.slice(0, limit).map(toCall), more: rows.length > limit };
}
