import type { Currency } from '../../shared/plan.ts';
import type { TrialStep } from '../core/engine/ports.ts';
import { LIVE_MS } from './sessions.ts';
import type { Db } from './store.ts';

export interface TrialPrompt {
  sessionId: string;
  withheld: number;
  currency: Currency;
  calls: number;
  cost: number;
  rereads: number;
  failedEdits: number;
  forgone: number;
  finished: number;
}

/** What a hook or a background task makes an agent do after it has finished is no part of the prompt. */
export function recordTrialStep(db: Db, { isWithheld, isFinished, at, ...step }: TrialStep): void {
  db.prepare(
    `INSERT INTO trial_prompts
     VALUES (:sessionId, :key, :at, :withheld, :currency, 1, :cost, :rereads, :failedEdits, :forgone, :finished)
     ON CONFLICT DO UPDATE SET at = :at, calls = calls + 1, cost = cost + :cost, rereads = rereads + :rereads,
       failed_edits = failed_edits + :failedEdits, forgone = forgone + :forgone, finished = :finished WHERE NOT finished`,
  ).run({ ...step, at: Math.round(at), withheld: Number(isWithheld), finished: Number(isFinished) });
}

/** Those that have ended: finished, or left for a later prompt or for good. */
export function readTrialPrompts(db: Db, now: number): TrialPrompt[] {
  return db
    .prepare<TrialPrompt>(
      `SELECT session_id AS sessionId, withheld, currency, calls, cost, rereads, failed_edits AS failedEdits, forgone, finished
       FROM trial_prompts JOIN sessions ON sessions.id = session_id JOIN (SELECT id AS shown, at AS shown_at FROM calls) ON shown = shown_call
       WHERE finished OR at < ? OR shown_at > at`,
    )
    .all(now - LIVE_MS);
}
