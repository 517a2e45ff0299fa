// Whose calls they are. An account is known only by a salted hash of its id.
import { createHmac, randomBytes } from 'node:crypto';
import type { ClientId } from '../../shared/clients.ts';
import type { Meter } from '../../shared/meters.ts';
import type { TokenWeights } from '../../shared/plan.ts';
import { SAME_WINDOW_MS } from '../core/cost/meters.ts';
import { readKeptMeters } from './meters.ts';
import type { Db } from './store.ts';

export interface StoredAccount {
  id: string;
  client: ClientId;
  startingWeights: TokenWeights;
}

/** The id under which a provider's account is stored. Calls that name none share their client's id. */
export function storedIdOf(db: Db, client: ClientId, named: string | undefined): string {
  const salt = named && db.prepare<{ salt: string }>('SELECT salt FROM plan_salt').get()?.salt;
  if (!named || !salt) return client;
  const hash = createHmac('sha256', salt).update(named).digest('hex').slice(0, 16);
  return db.prepare<{ id: string }>('SELECT id FROM accounts WHERE alias = ?').get(hash)?.id ?? hash;
}

/** The account of a call that is being recorded. One that names none belongs to its session's. */
export function enterAccount(
  db: Db,
  { client, startingWeights }: Omit<StoredAccount, 'id'>,
  { named, sessionId, meters = [] }: { named?: string; sessionId: string; meters?: readonly Meter[] },
): StoredAccount {
  if (named) db.prepare('INSERT OR IGNORE INTO plan_salt VALUES (1, ?)').run(randomBytes(16).toString('hex'));
  const sql = 'SELECT account FROM sessions WHERE id = ?';
  const inherited = named ? undefined : db.prepare<{ account: string | null }>(sql).get(sessionId)?.account;
  const own = inherited ?? storedIdOf(db, client, named);
  const id = named && !readAccount(db, own) && adoptsUnnamed(db, client, own, meters) ? client : own;
  db.prepare(
    `INSERT INTO accounts (id, client, starting_weights) VALUES (:id, :client, :weights)
     ON CONFLICT DO UPDATE SET starting_weights = :weights WHERE starting_weights != :weights`,
  ).run({ id, client, weights: JSON.stringify(startingWeights) });
  return { id, client, startingWeights };
}

/**
 * A new account whose longest window ends when that of the unnamed calls does is the one that made them. It takes their
 * place, with all that was learnt from them, and does not show beside them as a second account.
 */
function adoptsUnnamed(db: Db, client: ClientId, hash: string, meters: readonly Meter[]): boolean {
  const longest = readKeptMeters(db, client).findLast(({ family }) => family === null);
  const resetsAt = meters.find(({ id }) => id === longest?.id)?.resetsAt;
  if (!resetsAt || !longest?.resetsAt || Math.abs(resetsAt - longest.resetsAt) > SAME_WINDOW_MS) return false;
  return db.prepare('UPDATE accounts SET alias = ? WHERE id = ? AND alias IS NULL').run(hash, client).changes > 0;
}

export function readAccount(db: Db, id: string): StoredAccount | undefined {
  const row = db
    .prepare<{ client: ClientId; weights: string }>(
      'SELECT client, starting_weights AS weights FROM accounts WHERE id = ?',
    )
    .get(id);
  return row && { id, client: row.client, startingWeights: JSON.parse(row.weights) as TokenWeights };
}

export function noteUseOfPlan(db: Db, accountId: string, at: number): void {
  db.prepare('UPDATE accounts SET seen_at = ? WHERE id = ?').run(Math.round(at), accountId);
}

/** The one whose plan was used last. */
export function latestAccountId(db: Db, client?: ClientId): string | undefined {
  const sql = `SELECT id FROM accounts WHERE seen_at IS NOT NULL AND client = coalesce(?, client)
               ORDER BY seen_at DESC, rowid DESC LIMIT 1`;
  return db.prepare<{ id: string }>(sql).get(client ?? null)?.id;
}
