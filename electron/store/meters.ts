import type { PlanMeters } from '../../shared/api/overview.ts';
import type { Db } from './store.ts';

export function readStoredMeters(db: Db): PlanMeters | null {
  const row = db.prepare<{ meters: string }>('SELECT meters FROM plan_meters').get();
  return row ? (JSON.parse(row.meters) as PlanMeters) : null;
}

export function storeMeters(db: Db, meters: PlanMeters): void {
  db.prepare('INSERT OR REPLACE INTO plan_meters VALUES (1, ?)').run(JSON.stringify(meters));
}
