// From a user's work to their report, and from a piece of it to their settings.
import { ownFolders } from '../transcripts/find.ts';
import {
  type AdviceId,
  type AdviceReport,
  type CapAdvice,
  formatSaving,
  formatShareRange,
} from '../../../shared/api/advice.ts';
import { type ClientId, DEFAULT_CLIENT, nameClients } from '../../../shared/clients.ts';
import { formatCount, listed, localDay } from '../../../shared/format.ts';
import { type Currency, formatUse, type Limit } from '../../../shared/plan.ts';
import { amountColumn } from '../../../shared/report/amount-column.ts';
import { overSpan } from '../../../shared/report/columns.ts';
import { readCostModel, readCurrency, readLatestPlan } from '../../accounting/payment.ts';
import { isWithin } from '../../base/files.ts';
import { UserError } from '../../base/user-error.ts';
import type { PreviewedAdvice, Scope } from '../../clients/interfaces/adviser.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { ASSUMPTION } from '../../core/caps/estimate.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { ENOUGH, isEnough } from '../../core/use/enough.ts';
import { costOfAll, unpricedModelsOf } from '../../core/use/pricing.ts';
import { callsIn, endOf, isMain, sessionsIn, startOf, type UsedConversation } from '../../core/use/use.ts';
import { readCaps } from '../../store/caps.ts';
import type { Reader } from '../../store/reader.ts';
import type { Db } from '../../store/store.ts';
import { type FileNotes, type KnownFiles, survey } from '../survey.ts';
import { mergeUse, readLedgerUse, recentUse } from '../use/ledger-use.ts';
import { breakDown } from './breakdown.ts';
import { findBreaks } from './breaks.ts';
import { adviseCaps } from './caps.ts';
import { findCostliest } from './costliest.ts';
import { portionsOf } from './portions.ts';
import { type Ranking, rank } from './rank.ts';

export interface Inquiry {
  /** With a project, only its work counts, and changes go into its settings. */
  scope: Scope;
  /** Each client has its own settings and currency, so a report is on one. By default, the one that worked last. */
  client?: ClientId;
  ledger: Reader;
  /** The transcripts that an earlier inquiry read. */
  known?: KnownFiles;
  /** By default, what the user pays in. */
  currency?: Currency;
  now: number;
  /** These transcripts, of any age, in place of the user's own recent work. */
  paths?: readonly string[];
  signal?: AbortSignal;
}

export interface Consultation {
  report: AdviceReport;
  /** Throws a `UserError` for a piece that the report does not offer to apply, or that the settings have outdated. */
  preview(id: AdviceId): PreviewedAdvice;
}

export async function consult(inquiry: Inquiry): Promise<Consultation> {
  const { scope, ledger, now, paths } = inquiry;
  const { conversations, skipped, warnings } = await gather(inquiry);
  const clients = clientsIn(conversations);
  const client = inquiry.client ?? clientsIn(inProject(conversations, scope.project))[0] ?? DEFAULT_CLIENT;
  const { adviser } = CLIENTS[client];
  const all = conversations.filter((conversation) => conversation.client === client);
  const { costs, limits } = ledger.read((db) =>
    readUnit(db, inquiry.currency ?? readCurrency(db, scope.env, client), client),
  );
  const recentIn = (project: string | null): UsedConversation[] =>
    (paths ? [...inProject(all, project)] : recentUse(inProject(all, project), now)).sort(
      (a, b) => endOf(b) - endOf(a),
    );
  const recent = recentIn(scope.project);
  const toolsCalled = new Set(inProject(all, scope.project).flatMap((conversation) => conversation.toolsCalled));
  const work = { recent, toolsCalled, costs };
  const review = adviser.review(scope, work);
  const { pieces, ...together } = await rank(review, work);
  const caps = adviseCaps(work, ledger.read(readCaps), scope.project);
  const portion = portionsOf(costOfAll(recent, costs), costs);

  const report: AdviceReport = {
    client,
    clients,
    advice: pieces.map(({ advice }) => advice),
    ...together,
    caps,
    capsAssume: ASSUMPTION,
    verdict: verdictOn(recent, { pieces, ...together }, caps),
    basis: basisOf(client, recent, costs, amountColumn({ currency: costs.currency, limits }) !== undefined),
    currency: costs.currency,
    limits,
    sessions: sessionsIn(recent),
    calls: callsIn(recent),
    breakdown: breakDown(recent, costs, portion),
    cacheBreaks: findBreaks(recent, costs, portion),
    costliest: findCostliest(recent, costs, portion),
    applied: adviser.applied(scope, recentIn, costs),
    projects: [...Map.groupBy(recentIn(null), (conversation) => conversation.project)]
      .sort(([, a], [, b]) => callsIn(b) - callsIn(a))
      .flatMap(([folder]) => folder ?? []),
    skipped,
    warnings: [...review.warnings, ...warnings],
  };

  return {
    report,
    preview(id) {
      const piece = pieces.find(({ advice }) => advice.id === id);
      if (piece?.advice.canApply) return review.preview(piece.finding);
      if (piece) throw new UserError(`Nothing was changed: ${id} has to be done by hand. ${piece.advice.byHand}`);
      const isApplied = report.applied.some((each) => each.id === id && [null, scope.project].includes(each.project));
      const why = isEnough(recent) ? 'Your recent work gives no ground for it.' : report.verdict;
      throw new UserError(`Nothing was changed: ${id} is ${isApplied ? 'applied already.' : `not advised. ${why}`}`);
    },
  };
}

/** Weeks of work would fill a plan's shortest limit many times over, so amounts are shares of its longest. */
function readUnit(db: Db, currency: Currency, client: ClientId): { costs: CostModel; limits: Limit[] } {
  const costs = readCostModel(db, currency, client);
  if (currency === 'list') return { costs, limits: [] };
  const { limits } = overSpan({ currency, limits: readLatestPlan(db, client).limits }, 'days');
  return { costs: { ...costs, describe: (use) => formatUse(use, limits) }, limits };
}

async function gather(inquiry: Inquiry): Promise<FileNotes & { conversations: UsedConversation[] }> {
  const { scope, ledger, known, now, paths, signal } = inquiry;
  const written: UsedConversation[] = [];
  const folders = paths ?? ownFolders(scope.env);
  const notes = await survey(folders, (conversation) => void written.push(conversation), {
    known,
    signal,
    spareCores: 1,
  });
  return { ...notes, conversations: paths ? written : mergeUse(written, await readLedgerUse(ledger, now)) };
}

/** The one that worked last comes first. */
function clientsIn(conversations: readonly UsedConversation[]): ClientId[] {
  const clients = conversations.toSorted((a, b) => endOf(b) - endOf(a)).map(({ client }) => client);
  return [...new Set(clients)];
}

/** A subagent may work in another folder, and belongs to its session's project. */
function inProject(all: readonly UsedConversation[], folder: string | null): readonly UsedConversation[] {
  if (folder === null) return all;
  const own = all.filter((each) => isMain(each) && each.project !== null && isWithin(folder, each.project));
  const sessions = new Set(own.map(({ sessionId }) => sessionId));
  return all.filter(({ sessionId }) => sessions.has(sessionId));
}

function verdictOn(
  recent: readonly UsedConversation[],
  { pieces, togetherShare, togetherRange }: Ranking,
  [cap]: readonly CapAdvice[],
): string {
  const saved = `would have saved ${formatSaving({ savedShare: togetherShare, savedRange: togetherRange })} of your use`;
  if (pieces.length > 1) return `Together, these ${pieces.length} changes ${saved}.`;
  if (pieces.length === 1) return `One change ${saved}.`;
  if (cap) return `A cap would have saved ${formatShareRange(cap.savedRange)} of your use.`;
  if (isEnough(recent)) return 'Nothing to change: Plateau sees no step that would save you half a percent.';
  return `There is too little work to go on. Advice needs at least ${ENOUGH.sessions} sessions and ${ENOUGH.calls} calls.`;
}

function basisOf(client: ClientId, recent: readonly UsedConversation[], costs: CostModel, hasUnit: boolean): string {
  if (recent.length === 0) return `No ${nameClients([client])} session was found.`;
  const since = localDay(recent.reduce((first, each) => Math.min(first, startOf(each)), Infinity));
  const calls = recent.flatMap((each) => each.calls);
  const unpriced = calls.flatMap((call) => unpricedModelsOf(call, costs));
  const gap = unpriced.length > 0 ? ` No price is known for ${listed(unpriced)}: add one with \`plateau price\`.` : '';
  const work = `${formatCount(sessionsIn(recent), 'session')} with ${formatCount(callsIn(recent), 'call')}`;
  if (!hasUnit) return `${work} since ${since}, as your plan's limits weigh them.${gap}`;
  const cost = costs.describe(costOfAll(recent, costs));
  if (calls.every(({ currency = costs.currency }) => currency === costs.currency))
    return `${work} since ${since} cost ${cost}.${gap}`;
  const way = costs.currency === 'plan' ? 'on this plan' : 'on an API key';
  return `${work} since ${since} would have cost ${cost}, had all been ${way}.${gap}`;
}
