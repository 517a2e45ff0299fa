// Reports across sessions, from the sums alone.
import type { Grouping, HistoryFilter, HistoryRow } from '../../shared/api/history.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { baseModelId } from '../core/cost/prices.ts';
import { readPlan } from './plans.ts';
import type { Db } from './store.ts';
import { addUp, readTotals, type SumsRow, TOTAL_OF_SUMS } from './sums.ts';

const GROUPS: Record<Grouping | 'session', { key: string; order: string }> = {
  day: { key: 'day', order: 'key' },
  project: { key: "coalesce(project, '')", order: 'cost_usd DESC, key' },
  model: { key: 'model', order: 'cost_usd DESC, key' },
  session: { key: 'session_id', order: 'min(started_at), key' },
};

const FILTERED_SUMS = `
  FROM sums JOIN sessions ON sessions.id = session_id
  WHERE day BETWEEN :from AND :to
    AND (:project IS NULL OR project = :project)
    AND (:model IS NULL OR model = :model)
    AND (:sessionId IS NULL OR session_id = :sessionId)`;

export function readHistory(
  db: Db,
  by: keyof typeof GROUPS,
  { joinSnapshots, ...filter }: HistoryFilter & { joinSnapshots?: boolean },
): { rows: HistoryRow[]; totals: Totals } {
  const { key, order } = GROUPS[by];
  const sql = `SELECT ${key} AS key, ${TOTAL_OF_SUMS} ${FILTERED_SUMS} GROUP BY key ORDER BY ${order}`;
  const groups = db.prepare<SumsRow & { key: string }>(sql).all(parametersOf(filter));
  const plan = readPlan(db);
  const joined = Map.groupBy(groups, (group) => (by === 'model' && joinSnapshots ? baseModelId(group.key) : group.key));
  return { rows: [...joined].map(([name, own]) => ({ key: name, ...addUp(own, plan) })), totals: addUp(groups, plan) };
}

export function historyTotals(db: Db, filter: HistoryFilter): Totals {
  return readTotals(db, `SELECT ${TOTAL_OF_SUMS} ${FILTERED_SUMS}`, parametersOf(filter));
}

function parametersOf(filter: HistoryFilter): Record<keyof HistoryFilter, string | null> {
  const { from = '0', to = '9999-12-31', project = null, model = null, sessionId = null } = filter;
  return { from, to, project, model, sessionId };
}
