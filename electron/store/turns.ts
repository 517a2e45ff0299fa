// Each turn that the mod told of: what was asked for, what was sent, and what its calls used.
import { type CallRecord, MAIN_CONVERSATION } from '../../shared/calls.ts';
import type { CapOutcome, Demand } from '../../shared/caps.ts';
import type { Currency } from '../../shared/plan.ts';
import type { Usage } from '../../shared/usage.ts';
import { wasBilled } from '../core/cost/costs.ts';
import type { ConversationRef } from '../core/engine/memory.ts';
import type { Db } from './store.ts';

export interface NewTurn extends ConversationRef {
  prompt: string;
  isLifted: boolean;
  agentType: string | null;
  at: number;
  asked: Demand;
  sent: Demand;
  outcome: CapOutcome | null;
  trial: string | null;
}

export interface StoredTurn extends NewTurn {
  endedAt: number | null;
  failedEdits: number;
  isInterrupted: boolean;
  account: string | null;
  currency: Currency | null;
  calls: number;
  usage: Usage;
}

type Flattened = 'asked' | 'sent' | 'usage' | 'isLifted' | 'isInterrupted';
type Row = Omit<StoredTurn, Flattened> &
  Usage &
  Record<'askedModel' | 'sentModel', string> &
  Record<'askedEffort' | 'sentEffort', string | null> &
  Record<'isLifted' | 'isInterrupted', number>;

const SELECT = `
  SELECT session_id AS sessionId, conversation_id AS conversationId, prompt, is_lifted AS isLifted,
    agent_type AS agentType, at, ended_at AS endedAt, asked_model AS askedModel, asked_effort AS askedEffort,
    sent_model AS sentModel, sent_effort AS sentEffort, outcome, trial, failed_edits AS failedEdits,
    interrupted AS isInterrupted, account, currency, calls, input, cache_read AS cacheRead,
    cache_write_5m AS cacheWrite5m, cache_write_1h AS cacheWrite1h, output
  FROM turns`;

const LATEST = `
  SELECT id FROM turns WHERE session_id = :sessionId AND conversation_id = :conversationId AND at <= :at
  ORDER BY at DESC, id DESC LIMIT 1`;

/** A turn whose end was never told, as after a crash, takes no calls once it is this old. */
const LONGEST_TURN_MS = 6 * 3_600_000;

function read(db: Db, where: string, ...values: unknown[]): StoredTurn[] {
  return db
    .prepare<Row>(`${SELECT} WHERE ${where}`)
    .all(...values)
    .map(({ askedModel, askedEffort, sentModel, sentEffort, ...row }) => {
      const { input, cacheRead, cacheWrite5m, cacheWrite1h, output, ...rest } = row;
      return {
        ...rest,
        isLifted: rest.isLifted === 1,
        isInterrupted: rest.isInterrupted === 1,
        asked: { model: askedModel, effort: askedEffort },
        sent: { model: sentModel, effort: sentEffort },
        usage: { input, cacheRead, cacheWrite5m, cacheWrite1h, output },
      };
    });
}

export function readLastTurn(db: Db, sessionId: string, conversationId = MAIN_CONVERSATION): StoredTurn | undefined {
  return read(
    db,
    'session_id = ? AND conversation_id = ? ORDER BY at DESC, id DESC LIMIT 1',
    sessionId,
    conversationId,
  )[0];
}

export function readSessionTurns(db: Db, sessionId: string): StoredTurn[] {
  return read(db, 'session_id = ? ORDER BY id', sessionId);
}

export function readLoweredTurns(db: Db, since: number): StoredTurn[] {
  return read(db, "outcome = 'lowered' AND at >= ?", since);
}

/** All the turns of each session in which the trial drew a lot. */
export function readTurnsOnTrial(db: Db): StoredTurn[] {
  return read(db, 'session_id IN (SELECT session_id FROM turns WHERE trial IS NOT NULL) ORDER BY id');
}

export function beginTurn(db: Db, { asked, sent, isLifted, at, ...turn }: NewTurn): void {
  const values = { ...turn, at: Math.round(at), isLifted: Number(isLifted) };
  db.prepare(`UPDATE turns SET ended_at = :at WHERE id = (${LATEST}) AND ended_at IS NULL`).run(values);
  db.prepare(
    `INSERT INTO turns (session_id, conversation_id, prompt, is_lifted, agent_type, at, outcome, trial,
       asked_model, asked_effort, sent_model, sent_effort)
     VALUES (:sessionId, :conversationId, :prompt, :isLifted, :agentType, :at, :outcome, :trial, ?, ?, ?, ?)`,
  ).run(values, asked.model, asked.effort, sent.model, sent.effort);
}

/** For a turn that went ahead before the answer reached the mod. */
export function markSentAsAsked(db: Db, { sessionId, conversationId, at }: ConversationRef & { at: number }): void {
  db.prepare(
    `UPDATE turns SET sent_effort = asked_effort, outcome = iif(sent_model = asked_model, NULL, outcome), trial = NULL
     WHERE id = (${LATEST}) AND ended_at IS NULL`,
  ).run({ sessionId, conversationId, at: Math.round(at) });
}

export function endTurn(
  db: Db,
  { at, isInterrupted, ...end }: ConversationRef & { at: number; failedEdits: number; isInterrupted: boolean },
): void {
  db.prepare(
    `UPDATE turns SET ended_at = :at, failed_edits = :failedEdits, interrupted = :isInterrupted
     WHERE id = (${LATEST}) AND ended_at IS NULL`,
  ).run({ ...end, at: Math.round(at), isInterrupted: Number(isInterrupted) });
}

/** By its time, since the proxy may be the one that counts the call, and knows nothing of the mod's turns. */
export function addCallToTurn(db: Db, call: CallRecord, account: string): void {
  if (call.kind !== 'turn' || !wasBilled(call)) return;
  const { sessionId, conversationId, currency, usage } = call;
  db.prepare(
    `UPDATE turns SET account = :account, currency = :currency, calls = calls + 1, input = input + :input,
       cache_read = cache_read + :cacheRead, cache_write_5m = cache_write_5m + :cacheWrite5m,
       cache_write_1h = cache_write_1h + :cacheWrite1h, output = output + :output
     WHERE id = (${LATEST}) AND :at <= coalesce(ended_at, at + ${LONGEST_TURN_MS})`,
  ).run({ sessionId, conversationId, account, currency, ...usage, at: Math.round(call.at) });
}
