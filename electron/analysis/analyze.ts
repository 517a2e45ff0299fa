// What a set of transcripts cost, and what each strategy would have saved on them.
import { type Analysis, ESTIMATE_NOTE, type Figures, type FileNote } from '../../shared/api/analysis.ts';
import { namedLimits } from '../../shared/api/named-limits.ts';
import { type PastPrompt, REMEMBERED_PROMPTS } from '../accounting/forecasts/learning.ts';
import { UserError } from '../base/user-error.ts';
import { figuresOf, type Spent, spentIn } from './figures.ts';
import { costModelsOf, type Method } from './use/method.ts';
import { unpricedModelsOf } from '../core/use/pricing.ts';
import { type SurveyOptions, survey } from './survey.ts';
import type { RecordedUse } from './use/transcript-use.ts';
import { isMain, startOf } from '../core/use/use.ts';

export interface AnalysisResult {
  analysis: Analysis;
  /** For seeding the predictor. */
  prompts: PastPrompt[];
}

type Session = Omit<Analysis['sessions'][number], keyof Figures> & { spent: Spent[] };

const MOST_REASONS_IN_A_MESSAGE = 10;

/** Rejects with a `UserError` where no file holds a call. */
export async function analyze(
  paths: readonly string[],
  method: Method,
  options: Omit<SurveyOptions, 'method' | 'known'> = {},
): Promise<AnalysisResult> {
  const sessions = new Map<string, Session>();
  const unpricedModels = new Set<string>();
  const costs = costModelsOf(method).usd;
  let prompts: PastPrompt[] = [];

  function take(conversation: RecordedUse): void {
    sessions.set(conversation.sessionId, sessionWith(conversation, sessions.get(conversation.sessionId), method));
    for (const call of conversation.calls) {
      for (const model of unpricedModelsOf(call, costs)) unpricedModels.add(model);
      if (call.replayed?.lesson) prompts.push(call.replayed.lesson);
    }
    if (prompts.length > 1.25 * REMEMBERED_PROMPTS) prompts = newestOf(prompts);
  }

  const { filesRead, skipped, warnings } = await survey(paths, take, { ...options, method });
  if (sessions.size === 0) throw nothingFound(paths, skipped);
  const analysis = {
    note: ESTIMATE_NOTE,
    currency: method.policy.currency,
    limits: method.plan.limits,
    ...namedLimits(method.plan.limits),
    strategies: [...method.strategies],
    filesRead,
    ...tablesOf([...sessions.values()], method),
    unpricedModels: [...unpricedModels].sort(),
    skipped,
    warnings,
  };
  return { analysis, prompts: newestOf(prompts) };
}

function sessionWith(conversation: RecordedUse, known: Session | undefined, method: Method): Session {
  const { sessionId: id, project, calls } = conversation;
  const typed = isMain(conversation) ? calls.find(({ replayed }) => replayed?.prompt) : undefined;
  return {
    id,
    // A subagent may work in a folder of its own.
    project: isMain(conversation) ? (project ?? known?.project ?? null) : (known?.project ?? project),
    firstPrompt: known?.firstPrompt ?? typed?.replayed?.prompt ?? null,
    startedAt: Math.min(known?.startedAt ?? Infinity, startOf(conversation)),
    spent: [...(known?.spent ?? []), spentIn(conversation, method)],
  };
}

function tablesOf(sessions: readonly Session[], method: Method): Pick<Analysis, 'total' | 'projects' | 'sessions'> {
  const figuresIn = (some: readonly Session[]): Figures =>
    figuresOf(
      some.flatMap(({ spent }) => spent),
      method,
    );
  const dearestFirst = (a: Figures, b: Figures): number => b.amounts.cost - a.amounts.cost;
  return {
    total: figuresIn(sessions),
    projects: [...Map.groupBy(sessions, ({ project }) => project)]
      .map(([project, own]) => ({ project, sessions: own.length, ...figuresIn(own) }))
      .sort(dearestFirst),
    sessions: sessions.map(({ spent, ...session }) => ({ ...session, ...figuresOf(spent, method) })).sort(dearestFirst),
  };
}

/** As many as the predictor remembers. */
function newestOf(prompts: readonly PastPrompt[]): PastPrompt[] {
  return prompts.toSorted((a, b) => a.at - b.at).slice(-REMEMBERED_PROMPTS);
}

function nothingFound(paths: readonly string[], skipped: readonly FileNote[]): UserError {
  const where = paths.length === 1 ? paths[0] : 'those paths';
  const reasons = skipped.slice(0, MOST_REASONS_IN_A_MESSAGE).map(({ path, reason }) => `Skipped ${path}: ${reason}.`);
  const why =
    reasons.length > 0 ? reasons.join('\n') : 'A transcript is a .jsonl or .jsonl.gz file that records API calls.';
  return new UserError(`No Claude Code session was found in ${where}.\n${why}`);
}
