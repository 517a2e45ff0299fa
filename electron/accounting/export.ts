// The ledger as a table, in CSV or JSON. Both forms have the same flat columns.
import type { ExportRequest, HistoryFilter } from '../../shared/api/history.ts';
import type { Totals } from '../../shared/api/totals.ts';
import type { CallCosts } from '../../shared/calls.ts';
import { isUnpriced } from '../../shared/format.ts';
import type { Usage } from '../../shared/usage.ts';
import type { Currency, PlanEstimate, PlanWeights } from '../../shared/plan.ts';
import { inertJson } from '../base/text.ts';
import { weighted } from '../core/cost/plan.ts';
import { type CallRow, toCall, useIn } from '../store/call-rows.ts';
import { readPlan } from '../store/plans.ts';
import { readHistory } from '../store/history.ts';
import { listCallRows, readSession } from '../store/sessions.ts';
import { addUp } from '../store/sums.ts';
import { type Cell, csvLine } from './csv.ts';
import type { Reader } from '../store/reader.ts';

type Row = Record<string, Cell>;

const PAGE_ROWS = 250;
const SESSION_COLUMNS = ['session', 'project', 'firstPrompt', 'model', 'startedAt', 'lastAt'] as const;
// biome-ignore format: a list reads better as a block
const CALL_COLUMNS = [
  'session', 'project', 'conversation', 'at', 'day', 'kind', 'model', 'status', 'strategy', 'level', 'action', 'reason',
  'refetch', 'cacheMiss', 'contextTokens', 'baselineContextTokens', 'savedTokens',
] as const;

/** The file in pieces. Each is read by itself, so that calls go on being recorded during a long export. */
export function* exportLedger(store: Reader, { by, format, ...filter }: ExportRequest): Generator<string> {
  const pages = pagesOf(store, by, filter);
  if (format === 'csv') {
    const columns = columnsOf(by, store.read(readPlan));
    yield csvLine(columns);
    for (const page of pages) yield page.map((row) => csvLine(columns.map((column) => row[column] ?? null))).join('');
    return;
  }
  let rows = 0;
  yield '[';
  for (const page of pages) yield page.map((row) => `${rows++ === 0 ? '' : ','}\n  ${inertJson(row)}`).join('');
  yield rows === 0 ? ']\n' : '\n]\n';
}

function columnsOf(by: ExportRequest['by'], plan: PlanEstimate): string[] {
  const nothing = addUp([], plan);
  if (by === 'call')
    return [...CALL_COLUMNS, ...Object.keys(billCells(nothing.usage, null)), ...Object.keys(planCells('list', 0, 0))];
  return [...(by === 'session' ? SESSION_COLUMNS : [by]), ...Object.keys(totalsCells(nothing))];
}

function* pagesOf(store: Reader, by: ExportRequest['by'], filter: HistoryFilter): Generator<Row[]> {
  const groups = store.read((db) => readHistory(db, by === 'call' ? 'session' : by, filter).rows);
  if (by !== 'session' && by !== 'call') {
    yield groups.map((group) => ({ [by]: group.key, ...totalsCells(group) }));
    return;
  }
  for (const group of groups) {
    const session = store.read((db) => readSession(db, { now: 0, serveStrategy: null }, group.key));
    // Deleted since the export began.
    if (!session) continue;
    const { id, project, firstPrompt, model } = session;
    if (by === 'call') {
      yield* callPages(store, id, project, filter);
      continue;
    }
    const times = { startedAt: isoTime(session.startedAt), lastAt: isoTime(session.lastAt) };
    const cells: Record<(typeof SESSION_COLUMNS)[number], Cell> = {
      session: id,
      project,
      firstPrompt,
      model,
      ...times,
    };
    yield [{ ...cells, ...totalsCells(group) }];
  }
}

function* callPages(store: Reader, id: string, project: string | null, filter: HistoryFilter): Generator<Row[]> {
  const isWanted = ({ day, model }: CallRow): boolean =>
    day >= (filter.from ?? day) && day <= (filter.to ?? day) && model === (filter.model ?? model);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const rows = store.read((db) => listCallRows(db, id, from, PAGE_ROWS));
    const { weights } = store.read(readPlan);
    yield rows.filter(isWanted).map((row) => callCells(row, project, weights));
    after = rows[PAGE_ROWS - 1]?.id;
  }
}

function callCells(row: CallRow, project: string | null, weights: PlanWeights): Row {
  const call = toCall(row);
  const cells: Record<(typeof CALL_COLUMNS)[number], Cell> = {
    session: row.session_id,
    project,
    conversation: call.conversationId,
    at: isoTime(call.at),
    day: row.day,
    kind: call.kind,
    model: call.model,
    status: call.status,
    strategy: call.strategy,
    level: call.level,
    action: call.decision.action,
    reason: call.decision.reason,
    refetch: call.refetch,
    cacheMiss: call.cacheMiss,
    contextTokens: call.contextTokens,
    baselineContextTokens: call.baselineContextTokens,
    savedTokens: row.saved_tokens,
  };
  const [use, saved] = [weighted(useIn(row, 'used'), weights), weighted(useIn(row, 'saved'), weights)];
  return Object.assign(cells, billCells(call.usage, call.costs), planCells(call.currency, use, use + saved));
}

function totalsCells(totals: Totals): Row {
  const { calls, unpricedCalls, subscriptionCalls, checkpoints, refetches, cacheMisses, savedTokens } = totals;
  const counts = { calls, unpricedCalls, subscriptionCalls, checkpoints, refetches, cacheMisses, savedTokens };
  return {
    ...counts,
    ...billCells(totals.usage, isUnpriced(totals) ? null : totals),
    ...planCells(totals.currency, totals.plan.use, totals.plan.baselineUse),
    savedShare: rounded(totals.savedShare),
  };
}

function rounded(amount: number): number {
  return Math.round(amount * 1e9) / 1e9;
}

function planCells(currency: Currency, use: number, baselineUse: number): Row {
  return { currency, planUse: rounded(use), planBaselineUse: rounded(baselineUse) };
}

/** With no price the dollars are empty: a 0 would say that the calls were free. */
function billCells(usage: Usage, costs: Omit<CallCosts, 'restoreUsd'> | null): Row {
  const usd = (amount: number | undefined): Cell => (amount === undefined ? null : rounded(amount));
  return {
    inputTokens: usage.input,
    cacheReadTokens: usage.cacheRead,
    cacheWrite5mTokens: usage.cacheWrite5m,
    cacheWrite1hTokens: usage.cacheWrite1h,
    outputTokens: usage.output,
    costUsd: usd(costs?.costUsd),
    baselineUsd: usd(costs?.baselineUsd),
    savedUsd: usd(costs ? costs.baselineUsd - costs.costUsd : undefined),
    savedByProjectionUsd: usd(costs?.savedByLayer.projection),
    savedByCompressionUsd: usd(costs?.savedByLayer.compression),
    savedByLifetimeUsd: usd(costs?.savedByLayer.lifetime),
    wouldSaveUsd: usd(costs?.wouldSaveUsd),
    readsUsd: usd(costs?.split.reads),
    writesUsd: usd(costs?.split.writes),
    outputUsd: usd(costs?.split.output),
  };
}

function isoTime(at: number): string {
  return new Date(at).toISOString();
}
