// From a user's work to their report, and from a piece of it to their settings.
import { existsSync } from 'node:fs';
import { type AdviceId, type AdviceReport, type AppliedAdvice, formatShare } from '../../../shared/api/advice.ts';
import { formatCount, localDay } from '../../../shared/format.ts';
import { isWithin } from '../../base/files.ts';
import { UserError } from '../../base/user-error.ts';
import { claudeConfigDir, type Environment } from '../../clients/claude/locations.ts';
import { type PreviewedAdvice, previewAdvice, readApplied } from '../../clients/claude/settings/applied.ts';
import { readChosen } from '../../clients/claude/settings/chosen.ts';
import { ownTranscripts } from '../../clients/claude/transcripts/find.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import type { Reader } from '../../store/reader.ts';
import { breakDown } from './breakdown.ts';
import { type Ranked, RULES, rank } from './rank.ts';
import { ENOUGH, isEnough, listed } from './rule.ts';
import { mergeUse, readLedgerUse, recentUse } from '../use/ledger-use.ts';
import { costOfAll, unpricedModelsOf } from '../../core/use/pricing.ts';
import { type FileNotes, type KnownFiles, survey } from '../survey.ts';
import { callsIn, endOf, isMain, sessionsIn, startOf, type UsedConversation } from '../../core/use/use.ts';

export interface Inquiry {
  env: Environment;
  ledger: Reader;
  /** The transcripts that an earlier inquiry read. */
  known?: KnownFiles;
  costs: CostModel;
  now: number;
  /** Only its work counts, and changes go into its settings. */
  project: string | null;
  /** These transcripts, of any age, in place of the user's own recent work. */
  paths?: readonly string[];
  signal?: AbortSignal;
}

export interface Consultation {
  report: AdviceReport;
  /** Throws a `UserError` for a piece that the report does not offer to apply. */
  preview(id: AdviceId): PreviewedAdvice;
}

export async function consult(inquiry: Inquiry): Promise<Consultation> {
  const { env, costs, now, project, paths } = inquiry;
  const { conversations: all, skipped, warnings } = await gather(inquiry);
  const newestFirst = (some: readonly UsedConversation[]): UsedConversation[] =>
    (paths ? [...some] : recentUse(some, now)).sort((a, b) => endOf(b) - endOf(a));
  const inScope = inProject(all, project);
  const recent = newestFirst(inScope);
  const everywhere = newestFirst(all);
  const chosen = readChosen(env, project);
  const toolsCalled = new Set(inScope.flatMap((conversation) => conversation.toolsCalled));
  const ranked = await rank({ recent, toolsCalled, costs, chosen }, (entry) => chosen.holds(entry));
  const advice = ranked.map((each) => each.advice);
  const togetherShare = sum(advice.map(({ addedShare }) => addedShare));

  const report: AdviceReport = {
    advice,
    togetherShare,
    verdict: verdictOn(recent, advice.length, togetherShare),
    basis: basisOf(recent, costs),
    sessions: sessionsIn(recent),
    calls: callsIn(recent),
    breakdown: breakDown(recent, costs),
    applied: appliedWithEffects(env, everywhere, costs),
    projects: [...Map.groupBy(everywhere, (conversation) => conversation.project)]
      .sort(([, a], [, b]) => callsIn(b) - callsIn(a))
      .flatMap(([folder]) => folder ?? []),
    skipped,
    warnings,
  };

  function offered(id: AdviceId): Ranked {
    const piece = ranked.find((each) => each.advice.id === id);
    if (piece?.advice.canApply) return piece;
    if (piece) throw new UserError(`No setting does this for you. ${piece.advice.byHand}`);
    const isApplied = report.applied.some((each) => each.id === id && [null, project].includes(each.project));
    const why = isEnough(recent) ? 'Your recent work gives no ground for it.' : report.verdict;
    throw new UserError(`Nothing was changed: ${id} is ${isApplied ? 'applied already.' : `not advised. ${why}`}`);
  }

  return {
    report,
    preview(id) {
      const { advice: piece, entries } = offered(id);
      const before = RULES[id].gauge?.read(recent, costs) ?? null;
      return previewAdvice(env, { id, title: piece.title, before, project }, entries, report.projects);
    },
  };
}

async function gather(inquiry: Inquiry): Promise<FileNotes & { conversations: UsedConversation[] }> {
  const { env, ledger, known, now, paths, signal } = inquiry;
  const written: UsedConversation[] = [];
  const folders = paths ?? [ownTranscripts(env)].filter(existsSync);
  const notes = await survey(folders, (conversation) => void written.push(conversation), {
    known,
    signal,
    spareCores: 1,
  });
  return { ...notes, conversations: paths ? written : mergeUse(written, await readLedgerUse(ledger, now)) };
}

/** A subagent may work in another folder, and belongs to its session's project. */
function inProject(all: readonly UsedConversation[], folder: string | null): readonly UsedConversation[] {
  if (folder === null) return all;
  const own = all.filter((each) => isMain(each) && each.project !== null && isWithin(folder, each.project));
  const sessions = new Set(own.map(({ sessionId }) => sessionId));
  return all.filter(({ sessionId }) => sessions.has(sessionId));
}

function verdictOn(recent: readonly UsedConversation[], pieces: number, togetherShare: number): string {
  const share = formatShare(togetherShare);
  if (pieces > 1) return `Together these would have saved ${share}, with what overlaps counted once.`;
  if (pieces === 1) return `This would have saved ${share}.`;
  if (isEnough(recent)) return 'Nothing to change: Plateau sees no step that would save you half a percent.';
  return `There is too little work to go on. Advice needs at least ${ENOUGH.sessions} sessions and ${ENOUGH.calls} calls.`;
}

function basisOf(recent: readonly UsedConversation[], costs: CostModel): string {
  if (recent.length === 0) return 'No Claude Code session was found.';
  const since = localDay(recent.reduce((first, each) => Math.min(first, startOf(each)), Infinity));
  const calls = recent.flatMap((each) => each.calls);
  const unpriced = calls.flatMap((call) => unpricedModelsOf(call, costs));
  const gap = unpriced.length > 0 ? ` No price is known for ${listed(unpriced)}: add one with \`plateau price\`.` : '';
  const work = `${formatCount(sessionsIn(recent), 'session')} with ${formatCount(callsIn(recent), 'call')}`;
  const cost = costs.describe(costOfAll(recent, costs));
  if (calls.every(({ currency = costs.currency }) => currency === costs.currency))
    return `${work} since ${since} cost ${cost}.${gap}`;
  const way = costs.currency === 'plan' ? 'on this plan' : 'on an API key';
  return `${work} since ${since} would have cost ${cost}, had all been ${way}.${gap}`;
}

function appliedWithEffects(env: Environment, recent: readonly UsedConversation[], costs: CostModel): AppliedAdvice[] {
  return readApplied(claudeConfigDir(env)).map((piece) => {
    const { id, title, project, at, before, entries, settingsPath } = piece;
    const since = inProject(recent, project).filter((conversation) => startOf(conversation) > at);
    const { gauge } = RULES[id];
    const after = gauge?.read(since, costs);
    const chosen = readChosen(env, project);
    const measured = after
      ? `${gauge?.label}: ${before ?? 'not known'} before; ${after} in ${formatCount(sessionsIn(since), 'session')} since.`
      : 'No session has shown its effect yet.';
    const isWhole = entries.length > 0 && entries.every((entry) => chosen.holds(entry));
    const effect = isWhole ? measured : `${measured} Other settings have since changed or overridden it.`;
    return { id, title, project, at, settingsPath, effect };
  });
}
