// Whose calls they are. An account is known only by a salted hash of its id.
import { createHmac, randomBytes } from 'node:crypto';
import type { ClientId } from '../../shared/clients.ts';
import type { TokenWeights } from '../../shared/plan.ts';
import type { Db } from './store.ts';

export interface StoredAccount {
  id: string;
  client: ClientId;
  startingWeights: TokenWeights;
}

/** The id under which a provider's account is stored. Calls that name none share their client's id. */
export function storedIdOf(db: Db, client: ClientId, named: string | undefined): string {
  const salt = named && db.prepare<{ salt: string }>('SELECT salt FROM plan_salt').get()?.salt;
  return named && salt ? createHmac('sha256', salt).update(named).digest('hex').slice(0, 16) : client;
}

/** The account of a call that is being recorded. One that names none belongs to its session's. */
export function enterAccount(
  db: Db,
  { client, startingWeights }: Omit<StoredAccount, 'id'>,
  { named, sessionId }: { named?: string; sessionId: string },
): StoredAccount {
  if (named) db.prepare('INSERT OR IGNORE INTO plan_salt VALUES (1, ?)').run(randomBytes(16).toString('hex'));
  const sql = 'SELECT account FROM sessions WHERE id = ?';
  const inherited = named ? undefined : db.prepare<{ account: string | null }>(sql).get(sessionId)?.account;
  const id = inherited ?? storedIdOf(db, client, named);
  db.prepare(
    `INSERT INTO accounts (id, client, starting_weights) VALUES (:id, :client, :weights)
     ON CONFLICT DO UPDATE SET starting_weights = :weights WHERE starting_weights != :weights`,
  ).run({ id, client, weights: JSON.stringify(startingWeights) });
  return { id, client, startingWeights };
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
export function latestAccountId(db: Db): string | undefined {
  const sql = 'SELECT id FROM accounts WHERE seen_at IS NOT NULL ORDER BY seen_at DESC, rowid DESC LIMIT 1';
  return db.prepare<{ id: string }>(sql).get()?.id;
}
