import { billColumns, limitFor } from '../../shared/report/columns.ts';
import type { Command } from 'commander';
import type { Session } from '../../shared/api/sessions.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { type Bill, billsOf, describeSaving, describeWouldSave, describeDollars } from '../../shared/report/bill.ts';
import { formatAgo, formatCost, formatCount, formatModel, formatProject, isUnpriced } from '../../shared/format.ts';
import { askServeStrategy } from './support/steering.ts';
import { readOnce } from '../store/reader.ts';
import { totalsOfSessions } from '../store/history.ts';
import { unpricedModels } from '../store/prices.ts';
import { listSessions } from '../store/sessions.ts';
import { projectFolder } from './support/lookup.ts';
import { dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';
import { type Column, formatTable, plainText } from './support/table.ts';

interface Options {
  dataDir: string;
  json?: boolean;
  live?: boolean;
  project?: string;
  search?: string;
  limit?: number;
}

const SHORT_ID = 8;
const NO_DOLLARS = {
  costUsd: null,
  baselineUsd: null,
  savedUsd: null,
  wouldSaveUsd: null,
  split: null,
  savedByLayer: null,
};

export function register(program: Command): void {
  program
    .command('sessions')
    .description('list sessions, most recent first, with what each cost and saved')
    .option('--live', 'only those with a call in the last hour')
    .option('--project <folder>', 'only those started in this folder', projectFolder)
    .option('--search <text>', 'only those with all these words in their first prompt, folder or id')
    .option('--limit <count>', 'only the most recent so many', wholeNumber(1, 1_000_000))
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(showSessions);
}

async function showSessions({ dataDir, json, live, project, search, limit }: Options): Promise<void> {
  const view = { now: Date.now(), serveStrategy: await askServeStrategy(dataDir) };
  const { sessions, totals, unpriced } = await readOnce(dataDir, (db) => {
    const matching = listSessions(db, view, { project, search });
    const shown = matching.filter((session) => session.live || !live).slice(0, limit);
    const ids = shown.map(({ id }) => id);
    return { sessions: shown, totals: totalsOfSessions(db, ids), unpriced: unpricedModels(db) };
  });
  if (json) {
    // A cost of 0 would say that the calls were free.
    printJson(sessions.map((session) => (isUnpriced(session) ? { ...session, ...NO_DOLLARS } : session)));
  } else if (sessions.length > 0) {
    console.log([tableOf(sessions, view.now), '', ...notesOn(sessions, totals, unpriced)].join('\n'));
  } else {
    console.log(live || project || search ? 'No session matches.' : 'No sessions yet. Start one with `plateau run`.');
  }
}

function tableOf(sessions: Session[], now: number): string {
  const columns = billColumns(sessions.flatMap(billsOf), 'session');
  const startCounts = Map.groupBy(sessions, ({ id }) => id.slice(0, SHORT_ID));
  const shortId = ({ id }: Session): string => {
    const start = id.slice(0, SHORT_ID);
    return startCounts.get(start)?.length === 1 ? start : id;
  };
  return formatTable(sessions, [
    { title: 'SESSION', cell: shortId },
    { title: 'LAST CALL', cell: (session) => formatAgo(session.lastAt, now) },
    { title: 'PROJECT', cell: (session) => plainText(formatProject(session.project), 20) },
    { title: 'MODEL', cell: (session) => plainText(formatModel(session.model), 24) },
    { title: 'STRATEGY', cell: ({ inForce }) => (inForce.source === 'paused' ? 'paused' : inForce.strategy) },
    { title: 'CALLS', cell: (session) => formatCount(session.calls), align: 'right' },
    ...columns.map(
      ({ title, cell }): Column<Session> => ({
        title: title.toUpperCase(),
        cell: (session) => billsOf(session).map(cell).join(' + '),
        align: 'right',
      }),
    ),
    { title: 'FIRST PROMPT', cell: (session) => plainText(session.firstPrompt ?? '', 36) },
  ]);
}

function notesOn(sessions: Session[], totals: Totals, unpriced: string[]): string[] {
  const onPlan = totals.plan.calls > 0;
  const bills = billsOf(totals).filter(({ baseline }) => baseline > 0);
  const describe = (bill: Bill): string =>
    bill.currency === 'plan'
      ? describeSaving(bill)
      : `${formatCost(totals.list)}${onPlan ? ' billed in dollars' : ''}, ${describeSaving(bill)}`;
  const sum = bills.length > 0 ? `${bills.map(describe).join('; ')}. Savings are estimates` : formatCost(totals);
  const notes = [`${formatCount(sessions.length, 'session')}: ${sum}.`];
  const observed = bills.filter(({ wouldSave }) => wouldSave !== 0).map(describeWouldSave);
  if (observed.length > 0) notes.push(`Where it only observed, auto ${observed.join(' and ')}.`);
  const limit = limitFor(sessions.flatMap(billsOf), 'session');
  if (limit) notes.push(`What a plan used and saved is a share of its ${limit} limit.`);
  if (onPlan) notes.push(describeDollars(totals));
  if (totals.unpricedCalls > 0 && unpriced.length > 0) {
    notes.push(`No price for ${plainText(unpriced.join(', '))}. Add one with \`plateau price\`.`);
  }
  return notes;
}
