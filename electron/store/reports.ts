// The last report on past work. It quotes first prompts, so it goes with the sessions' content.
import { type Report, reportSchema } from '../../shared/api/analysis.ts';
import type { Db } from './store.ts';

export interface StoredReport {
  report: Report;
  /** The same for two analyses that were made under the same settings and prices. */
  basis: string;
}

export function storeReport(db: Db, { report, basis }: StoredReport): void {
  db.prepare('INSERT OR REPLACE INTO past_work VALUES (1, ?, ?, ?)').run(
    Math.round(report.madeAt),
    basis,
    JSON.stringify(report),
  );
}

export function readReport(db: Db): StoredReport | undefined {
  const row = db.prepare<{ basis: string; report: string }>('SELECT basis, report FROM past_work').get();
  const report = row && reportSchema.safeParse(JSON.parse(row.report)).data;
  return report && { report, basis: row.basis };
}

/** False where there was none so old. */
export function eraseReport(db: Db, madeBefore = Number.POSITIVE_INFINITY): boolean {
  return db.prepare('DELETE FROM past_work WHERE made_at < ?').run(madeBefore).changes > 0;
}
