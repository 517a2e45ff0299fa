// The ledger as a table, in CSV or JSON. Both forms have the same flat columns.
import type { ExportRequest, HistoryFilter, HistoryRow } from '../../shared/api/history.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { inertJson } from '../base/text.ts';
import { tallyOf } from '../core/report/tally.ts';
import { totalsOf } from '../core/report/totals.ts';
import { type CallRow, toPriceable } from '../store/call-rows.ts';
import { isOfModel, readHistory } from '../store/history.ts';
import { planFinder } from '../store/plans.ts';
import { readCatalog } from '../store/prices.ts';
import type { Reader } from '../store/reader.ts';
import { listCallRows, readSession } from '../store/sessions.ts';
import type { Db } from '../store/store.ts';
import { type Cell, csvLine } from './csv.ts';
import { type Cells, countCells, currencyCells, shareCell, wholeCells } from './export-columns.ts';

const PAGE_ROWS = 100;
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
    const columns = columnsOf(by);
    yield csvLine(columns);
    for (const page of pages) yield page.map((row) => csvLine(columns.map((column) => row[column] ?? null))).join('');
    return;
  }
  let rows = 0;
  yield '[';
  for (const page of pages) yield page.map((row) => `${rows++ === 0 ? '' : ','}\n  ${inertJson(row)}`).join('');
  yield rows === 0 ? ']\n' : '\n]\n';
}

function columnsOf(by: ExportRequest['by']): string[] {
  const nothing = totalsOf([]);
  if (by === 'call') return [...CALL_COLUMNS, ...Object.keys(figuresOfCall(nothing, ''))];
  const figures = figuresOfGroup({ ...nothing, key: '', clients: [] });
  return [...(by === 'session' ? SESSION_COLUMNS : [by]), ...Object.keys(figures)];
}

function figuresOfGroup(group: HistoryRow): Cells {
  const client = group.clients.join(' ');
  return { ...countCells(group), ...wholeCells(group), ...shareCell(group), ...currencyCells(group), client };
}

function figuresOfCall(totals: Totals, client: string): Cells {
  return { ...wholeCells(totals), ...currencyCells(totals), client };
}

function* pagesOf(store: Reader, by: ExportRequest['by'], filter: HistoryFilter): Generator<Cells[]> {
  const grouping = by === 'call' ? 'session' : by;
  const groups = store.read((db) => readHistory(db, grouping, { ...filter, joinSnapshots: true }).rows);
  if (by !== 'session' && by !== 'call') {
    yield groups.map((group) => ({ [by]: group.key, ...figuresOfGroup(group) }));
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
    yield [{ ...cells, ...figuresOfGroup(group) }];
  }
}

function* callPages(store: Reader, id: string, project: string | null, filter: HistoryFilter): Generator<Cells[]> {
  const isWanted = ({ day, model }: CallRow): boolean =>
    day >= (filter.from ?? day) && day <= (filter.to ?? day) && isOfModel(model, filter.model ?? model);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const rows = store.read((db) => listCallRows(db, id, from, PAGE_ROWS));
    yield store.read((db) => cellsOfCalls(db, rows.filter(isWanted), project));
    after = rows[PAGE_ROWS - 1]?.id;
  }
}

function cellsOfCalls(db: Db, rows: readonly CallRow[], project: string | null): Cells[] {
  const [catalog, planOf] = [readCatalog(db), planFinder(db)];
  return rows.map((row) => {
    const call = toPriceable(row);
    const plan = call.currency === 'plan' ? planOf(row.account) : undefined;
    const totals = totalsOf([{ tally: tallyOf(call, catalog, plan?.weights.write), plan }]);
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
      savedTokens: totals.savedTokens,
    };
    return Object.assign(cells, figuresOfCall(totals, row.client));
  });
}

function isoTime(at: number): string {
  return new Date(at).toISOString();
}
