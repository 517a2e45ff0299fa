// What a set of transcripts cost, and what each strategy would have saved on them.
import { CLIENTS } from '../clients/registry.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import {
  type Analysis,
  ESTIMATE_NOTE,
  type AnalysisProgress,
  type Figures,
  type FiguresSoFar,
  type FileNote,
} from '../../shared/api/analysis.ts';
import { namedLimits } from '../../shared/api/named-limits.ts';
import { type PastPrompt, REMEMBERED_PROMPTS } from '../accounting/forecasts/learning.ts';
import { UserError } from '../base/user-error.ts';
import { figuresOf, type Spent, spentIn } from './figures.ts';
import { type Method, type Methods } from './use/method.ts';
import { type FileNotes, type SurveyOptions, survey } from './survey.ts';
import type { RecordedUse } from './use/transcript-use.ts';
import { isMain, startOf } from '../core/use/use.ts';

export interface AnalysisResult {
  analysis: Analysis;
  /** For seeding the predictor. */
  prompts: PastPrompt[];
}

type Session = Omit<Analysis['sessions'][number], keyof Figures> & { spent: Spent[] };

const MOST_REASONS_IN_A_MESSAGE = 10;
/** Adding up every session after each file would take the square of their number. */
const GROWTH_BETWEEN_SUMS = 1.05;

/** Rejects with a `UserError` where no file holds a call. */
export async function analyze(
  paths: readonly string[],
  methods: Methods,
  options: Omit<SurveyOptions, 'methods' | 'known'> = {},
): Promise<AnalysisResult> {
  const sessions = new Map<string, Session>();
  let prompts: PastPrompt[] = [];

  function take(conversation: RecordedUse): void {
    const { sessionId, client, calls } = conversation;
    sessions.set(sessionId, sessionWith(conversation, sessions.get(sessionId), methods[client]));
    for (const { replayed } of calls) if (replayed?.lesson) prompts.push(replayed.lesson);
    if (prompts.length > 1.25 * REMEMBERED_PROMPTS) prompts = newestOf(prompts);
  }

  let soFar = { sessions: 0, figures: [] as FiguresSoFar[] };
  function onProgress(progress: AnalysisProgress): void {
    if (sessions.size > soFar.sessions * GROWTH_BETWEEN_SUMS) {
      soFar = { sessions: sessions.size, figures: figuresSoFar([...sessions.values()], methods) };
    }
    options.onProgress?.({ ...progress, soFar: soFar.figures });
  }

  const { filesRead, skipped, warnings } = await survey(paths, take, { ...options, methods, onProgress });
  if (sessions.size === 0) throw nothingFound(paths, skipped);
  const analysis = { note: ESTIMATE_NOTE, filesRead, ...tablesOf([...sessions.values()], methods), skipped, warnings };
  return { analysis, prompts: newestOf(prompts) };
}

function sessionWith(conversation: RecordedUse, known: Session | undefined, method: Method): Session {
  const { sessionId: id, client, project, calls } = conversation;
  const typed = isMain(conversation) ? calls.find(({ replayed }) => replayed?.prompt) : undefined;
  return {
    id,
    client,
    // A subagent may work in a folder of its own.
    project: isMain(conversation) ? (project ?? known?.project ?? null) : (known?.project ?? project),
    firstPrompt: known?.firstPrompt ?? typed?.replayed?.prompt ?? null,
    startedAt: Math.min(known?.startedAt ?? Infinity, startOf(conversation)),
    spent: [...(known?.spent ?? []), spentIn(conversation, method)],
  };
}

function tablesOf(all: readonly Session[], methods: Methods): Omit<Analysis, 'note' | keyof FileNotes> {
  const parts = [...Map.groupBy(all, ({ client }) => client)]
    .map(([client, own]) => partOf(client, own, methods[client]))
    .sort((a, b) => b.total.costUsd - a.total.costUsd);
  const [only] = parts.length === 1 ? parts : [];
  const method = methods[DEFAULT_CLIENT];
  // Two providers' plans have no unit in common, so their sum is at list prices.
  const { currency, limits, total } = only ?? {
    currency: 'list',
    limits: [],
    total: figuresOf(spentBy(all), method, 'list'),
  };
  return {
    currency,
    limits,
    ...namedLimits(limits),
    strategies: [...method.strategies],
    total,
    clients: parts.map(({ projects: _projects, sessions: _sessions, ...part }) => part),
    projects: parts.flatMap(({ projects }) => projects),
    sessions: parts.flatMap(({ sessions }) => sessions),
    unpricedModels: unpricedIn(all),
  };
}

function partOf(
  client: ClientId,
  own: readonly Session[],
  method: Method,
): Analysis['clients'][number] & Pick<Analysis, 'projects' | 'sessions'> {
  const dearestFirst = (a: Figures, b: Figures): number => b.amounts.cost - a.amounts.cost;
  return {
    client,
    takesMod: CLIENTS[client].connector.mod !== undefined,
    currency: method.policy.currency,
    limits: method.plan.limits,
    total: figuresOf(spentBy(own), method),
    unpricedModels: unpricedIn(own),
    projects: [...Map.groupBy(own, ({ project }) => project)]
      .map(([project, some]) => ({ client, project, sessions: some.length, ...figuresOf(spentBy(some), method) }))
      .sort(dearestFirst),
    sessions: own.map(({ spent, ...session }) => ({ ...session, ...figuresOf(spent, method) })).sort(dearestFirst),
  };
}

function figuresSoFar(all: readonly Session[], methods: Methods): FiguresSoFar[] {
  return [...Map.groupBy(all, ({ client }) => client)].map(([client, own]) => {
    const { projects: _projects, sessions, ...figures } = partOf(client, own, methods[client]);
    return { ...figures, sessions: sessions.length };
  });
}

function spentBy(sessions: readonly Session[]): Spent[] {
  return sessions.flatMap(({ spent }) => spent);
}

function unpricedIn(sessions: readonly Session[]): string[] {
  return [...new Set(spentBy(sessions).flatMap(({ unpricedModels }) => unpricedModels))].sort();
}

/** As many as the predictor remembers. */
function newestOf(prompts: readonly PastPrompt[]): PastPrompt[] {
  return prompts.toSorted((a, b) => a.at - b.at).slice(-REMEMBERED_PROMPTS);
}

function nothingFound(paths: readonly string[], skipped: readonly FileNote[]): UserError {
  const where = paths.length === 1 ? paths[0] : 'those paths';
  const reasons = skipped.slice(0, MOST_REASONS_IN_A_MESSAGE).map(({ path, reason }) => `Skipped ${path}: ${reason}.`);
  const why =
    reasons.length > 0
      ? reasons.join('\n')
      : 'A transcript is a .jsonl file, plain or compressed, that records API calls.';
  return new UserError(`No session was found in ${where}.\n${why}`);
}
