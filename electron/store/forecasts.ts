import type { Range } from '../../shared/api/prediction.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import type { Db } from './store.ts';

export interface StoredForecast {
  sessionId: string;
  promptKey: string;
  promptIndex: number;
  at: number;
  project: string | null;
  model: string;
  words: readonly number[];
  shippedScore: number;
  score: number;
  expected: Range;
  calls: number;
  finished: boolean;
  seededAt: number | null;
}

type Row = Omit<StoredForecast, 'words' | 'expected' | 'finished'> & Range & { words: Buffer; finished: number };

const SELECT = `SELECT session_id AS sessionId, prompt_key AS promptKey, prompt_index AS promptIndex, at, project, model,
  words, shipped_score AS shippedScore, score, p10, p50, p90, calls, finished, seeded_at AS seededAt FROM forecasts`;

/** A forecast is never rewritten: saving one again changes only its outcome. */
export function saveForecast(db: Db, { expected, words, finished, at, ...rest }: StoredForecast): void {
  db.prepare(
    `INSERT INTO forecasts (session_id, prompt_key, prompt_index, at, project, model, words, shipped_score, score,
       p10, p50, p90, calls, finished, seeded_at)
     VALUES (:sessionId, :promptKey, :promptIndex, :at, :project, :model, :words, :shippedScore, :score,
       :p10, :p50, :p90, :calls, :finished, :seededAt)
     ON CONFLICT DO UPDATE SET calls = :calls, finished = :finished`,
  ).run({ ...rest, ...expected, at: Math.round(at), words: packed(words), finished: Number(finished) });
}

export function readForecast(db: Db, sessionId: string, promptKey: string): StoredForecast | undefined {
  const row = db.prepare<Row>(`${SELECT} WHERE session_id = ? AND prompt_key = ?`).get(sessionId, promptKey);
  return row && forecastOf(row);
}

/** Oldest first, and only those made live. */
export function readSessionForecasts(db: Db, sessionId: string): StoredForecast[] {
  return db
    .prepare<Row>(`${SELECT} WHERE session_id = ? AND seeded_at IS NULL ORDER BY id`)
    .all(sessionId)
    .map(forecastOf);
}

/** The calls that each of a session's prompts took, oldest first. */
export function readCallsByPrompt(db: Db, sessionId: string): number[] {
  const rows = db
    .prepare<{ calls: number }>('SELECT calls FROM forecasts WHERE session_id = ? ORDER BY id')
    .all(sessionId);
  return rows.map(({ calls }) => calls);
}

/** The newest, oldest first. */
export function readFinishedForecasts(db: Db, limit: number): StoredForecast[] {
  return db
    .prepare<Row>(`${SELECT} WHERE finished ORDER BY at DESC, id DESC LIMIT ?`)
    .all(limit)
    .map(forecastOf)
    .reverse();
}

export function readCheckpointTimes(db: Db, sessionId: string): number[] {
  return db
    .prepare<{ at: number }>("SELECT at FROM calls WHERE session_id = ? AND conversation_id = ? AND action = 'cut'")
    .all(sessionId, MAIN_CONVERSATION)
    .map(({ at }) => at);
}

export function hasLiveForecasts(db: Db, sessionId: string): boolean {
  return db.prepare('SELECT 1 FROM forecasts WHERE session_id = ? AND seeded_at IS NULL').get(sessionId) !== undefined;
}

/** It changes with each seeding, which tells a service that another process has done one. */
export function lastSeededId(db: Db): number | null {
  return (
    db.prepare<{ id: number | null }>('SELECT max(id) AS id FROM forecasts WHERE seeded_at IS NOT NULL').get()?.id ??
    null
  );
}

/** One session's, or with none everyone's. */
export function eraseForecasts(db: Db, sessionId?: string): void {
  if (sessionId === undefined) db.prepare('DELETE FROM forecasts').run();
  else db.prepare('DELETE FROM forecasts WHERE session_id = ?').run(sessionId);
}

/** Leaves the figures. */
export function eraseForecastWords(db: Db, sessionId: string): void {
  db.prepare("UPDATE forecasts SET words = x'' WHERE session_id = ?").run(sessionId);
}

/** Seeded prompts belong to no session in the ledger, so they age from their seeding. Answers with how many changed. */
export function expireSeededForecasts(db: Db, cutoff: number, only: 'all' | 'with-content'): number {
  const statement =
    only === 'all'
      ? 'DELETE FROM forecasts WHERE seeded_at < ?'
      : "UPDATE forecasts SET words = x'' WHERE seeded_at < ? AND length(words) > 0";
  return db.prepare(statement).run(cutoff).changes;
}

function packed(words: readonly number[]): Buffer {
  const bytes = Buffer.alloc(2 * words.length);
  words.forEach((word, place) => bytes.writeUInt16LE(word, 2 * place));
  return bytes;
}

function forecastOf({ p10, p50, p90, words: bytes, finished, ...rest }: Row): StoredForecast {
  const words: number[] = [];
  for (let at = 0; at + 1 < bytes.length; at += 2) words.push(bytes.readUInt16LE(at));
  return { ...rest, expected: { p10, p50, p90 }, words, finished: finished === 1 };
}
