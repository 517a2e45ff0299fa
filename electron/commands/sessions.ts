import type { Command } from 'commander';
import type { Session } from '../../shared/api/sessions.ts';
import {
  formatAgo,
  formatCost,
  formatCount,
  formatModel,
  formatPercent,
  formatProject,
  formatSaving,
  formatUsd,
  isUnpriced,
  savedShare,
} from '../../shared/format.ts';
import { askServeStrategy } from './support/steering.ts';
import { readOnce } from '../store/reader.ts';
import { unpricedModels } from '../store/prices.ts';
import { listSessions } from '../store/sessions.ts';
import { projectFolder } from './support/lookup.ts';
import { dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';
import { formatTable, plainText } from './support/table.ts';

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
    .option('--search <text>', 'only those with this text in their first prompt, folder or id')
    .option('--limit <count>', 'only the most recent so many', wholeNumber(1, 1_000_000))
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(showSessions);
}

async function showSessions({ dataDir, json, live, project, search, limit }: Options): Promise<void> {
  const view = { now: Date.now(), serveStrategy: await askServeStrategy(dataDir) };
  const { matching, unpriced } = await readOnce(dataDir, (db) => ({
    matching: listSessions(db, view, { project, search }),
    unpriced: unpricedModels(db),
  }));
  const sessions = matching.filter((session) => session.live || !live).slice(0, limit);
  if (json) {
    // A cost of 0 would say that the calls were free.
    printJson(sessions.map((session) => (isUnpriced(session) ? { ...session, ...NO_DOLLARS } : session)));
  } else if (sessions.length > 0) {
    console.log([tableOf(sessions, view.now), '', ...notesOn(sessions, unpriced)].join('\n'));
  } else {
    console.log(live || project || search ? 'No session matches.' : 'No sessions yet. Start one with `plateau run`.');
  }
}

function tableOf(sessions: Session[], now: number): string {
  const startCounts = Map.groupBy(sessions, ({ id }) => id.slice(0, SHORT_ID));
  const shortId = ({ id }: Session): string => {
    const start = id.slice(0, SHORT_ID);
    return startCounts.get(start)?.length === 1 ? start : id;
  };
  const saved = (session: Session): string =>
    isUnpriced(session) ? '' : `${formatUsd(session.savedUsd)} (${formatPercent(savedShare(session))})`;
  return formatTable(sessions, [
    { title: 'SESSION', cell: shortId },
    { title: 'LAST CALL', cell: (session) => formatAgo(session.lastAt, now) },
    { title: 'PROJECT', cell: (session) => plainText(formatProject(session.project), 20) },
    { title: 'MODEL', cell: (session) => plainText(formatModel(session.model), 24) },
    { title: 'STRATEGY', cell: ({ inForce }) => (inForce.source === 'paused' ? 'paused' : inForce.strategy) },
    { title: 'CALLS', cell: (session) => formatCount(session.calls), align: 'right' },
    { title: 'COST', cell: formatCost, align: 'right' },
    { title: 'SAVED', cell: saved, align: 'right' },
    { title: 'FIRST PROMPT', cell: (session) => plainText(session.firstPrompt ?? '', 36) },
  ]);
}

function notesOn(sessions: Session[], unpriced: string[]): string[] {
  const sum = (field: keyof Session & `${string}${'Usd' | 'Calls'}`): number =>
    sessions.reduce((total, session) => total + (session[field] ?? 0), 0);
  const bill = { costUsd: sum('costUsd'), baselineUsd: sum('baselineUsd'), unpricedCalls: sum('unpricedCalls') };
  const saving = isUnpriced(bill) ? '' : `, ${formatSaving(bill)}. Savings are estimates`;
  const notes = [`${formatCount(sessions.length, 'session')}: ${formatCost(bill)}${saving}.`];
  if (sum('wouldSaveUsd') !== 0)
    notes.push(`Where it only observed, auto would have saved ${formatUsd(sum('wouldSaveUsd'))}.`);
  if (sum('subscriptionCalls') > 0) notes.push('On a subscription, dollars are list-price equivalents.');
  if (bill.unpricedCalls > 0 && unpriced.length > 0) {
    notes.push(`No price for ${plainText(unpriced.join(', '))}. Add one with \`plateau price\`.`);
  }
  return notes;
}
