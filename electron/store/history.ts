// Reports across sessions, from the sums alone.
import type { Grouping, HistoryFilter, HistoryRow } from '../../shared/api/history.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { baseModelId } from '../core/cost/prices.ts';
import { latestAccountId } from './accounts.ts';
import { type PlanFinder, planFinder } from './plans.ts';
import type { Db } from './store.ts';
import { readSums, type Sum, totalsOfSums } from './sums.ts';

type Rank = (sums: readonly Sum[]) => number;

const dearestFirst: Rank = (sums) => -sums.reduce((total, { costUsd }) => total + costUsd, 0);
const oldestFirst: Rank = (sums) => Math.min(...sums.map(({ startedAt }) => startedAt));

/** Rows of one rank come in the order of their keys. */
const GROUPS: Record<Grouping | 'session', { key: string; rank: Rank }> = {
  day: { key: 'day', rank: () => 0 },
  project: { key: "coalesce(project, '')", rank: dearestFirst },
  model: { key: 'model', rank: dearestFirst },
  session: { key: 'session_id', rank: oldestFirst },
};

const FILTER = `
  day BETWEEN :from AND :to
  AND (:project IS NULL OR project = :project)
  AND (:models IS NULL OR model IN (SELECT value FROM json_each(:models)))
  AND (:sessionId IS NULL OR session_id = :sessionId)`;

/** A model's plain id covers its dated snapshots, as its row in a report does. */
export function isOfModel(model: string, wanted: string): boolean {
  return model === wanted || baseModelId(model) === wanted;
}

export function readHistory(
  db: Db,
  by: keyof typeof GROUPS,
  { joinSnapshots, ...filter }: HistoryFilter & { joinSnapshots?: boolean },
): { rows: HistoryRow[]; totals: Totals } {
  const { key, rank } = GROUPS[by];
  const sums = readSums(db, { key, where: FILTER }, parametersOf(db, filter));
  const planOf = planFinder(db);
  const groups = Map.groupBy(sums, (sum) => (by === 'model' && joinSnapshots ? baseModelId(sum.key) : sum.key));
  const rows = [...groups]
    .sort(([a, ofA], [b, ofB]) => rank(ofA) - rank(ofB) || (a < b ? -1 : 1))
    .map(([name, own]) => ({
      key: name,
      clients: [...new Set(own.map(({ client }) => client))].sort(),
      ...totalsOfSums(own, planOf),
    }));
  return { rows, totals: wholeOf(db, sums, planOf) };
}

export function historyTotals(db: Db, filter: HistoryFilter): Totals {
  return wholeOf(db, readSums(db, { where: FILTER }, parametersOf(db, filter)), planFinder(db));
}

export function totalsOfSessions(db: Db, ids: readonly string[]): Totals {
  const sums = readSums(db, { where: 'session_id IN (SELECT value FROM json_each(?))' }, JSON.stringify(ids));
  return wholeOf(db, sums, planFinder(db));
}

/** A period with no use of a plan has used no points of the latest account's limits. */
function wholeOf(db: Db, sums: readonly Sum[], planOf: PlanFinder): Totals {
  const latest = sums.some(({ currency }) => currency === 'plan') ? undefined : latestAccountId(db);
  return totalsOfSums(sums, planOf, latest === undefined ? [] : planOf(latest).limits);
}

function parametersOf(db: Db, filter: HistoryFilter): Record<string, string | null> {
  const { from = '0', to = '9999-12-31', project = null, model, sessionId = null } = filter;
  if (model === undefined) return { from, to, project, models: null, sessionId };
  const stored = db.prepare<{ model: string }>('SELECT DISTINCT model FROM sums').all();
  const models = stored.map((row) => row.model).filter((each) => isOfModel(each, model));
  return { from, to, project, models: JSON.stringify(models), sessionId };
}
