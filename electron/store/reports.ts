// The last report on past work. It quotes first prompts, so it goes with the sessions' content.
import { type Report, reportSchema } from '../../shared/api/analysis.ts';
import { isContentDeleted } from './deleted-sessions.ts';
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
    JSON.stringify(withoutDeletedPrompts(db, report) ?? report),
  );
}

export function readReport(db: Db): StoredReport | undefined {
  const row = db.prepare<{ basis: string; report: string }>('SELECT basis, report FROM past_work').get();
  const report = row && reportSchema.safeParse(JSON.parse(row.report)).data;
  return report && { report, basis: row.basis };
}

/** False where it quoted no session whose content has been deleted. */
export function eraseDeletedPrompts(db: Db): boolean {
  const row = db.prepare<{ report: string }>('SELECT report FROM past_work').get();
  // Not by the schema, since a report that no longer fits it still holds its prompts.
  const report = row && withoutDeletedPrompts(db, JSON.parse(row.report) as Report);
  if (report) db.prepare('UPDATE past_work SET report = ?').run(JSON.stringify(report));
  return report !== undefined;
}

/** Undefined where there are none. Those sessions' figures stay, as the totals would be false without them. */
function withoutDeletedPrompts(db: Db, report: Report): Report | undefined {
  const { analysis } = report;
  const deleted = new Set(analysis.sessions.filter(({ id, firstPrompt }) => firstPrompt && isContentDeleted(db, id)));
  if (deleted.size === 0) return undefined;
  const sessions = analysis.sessions.map((each) => (deleted.has(each) ? { ...each, firstPrompt: null } : each));
  return { ...report, analysis: { ...analysis, sessions } };
}

/** False where there was none so old. */
export function eraseReport(db: Db, madeBefore = Number.POSITIVE_INFINITY): boolean {
  return db.prepare('DELETE FROM past_work WHERE made_at < ?').run(madeBefore).changes > 0;
}
