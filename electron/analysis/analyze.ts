// What a set of transcripts cost, and what each strategy would have saved on them.
import { availableParallelism } from 'node:os';
import { type Analysis, type AnalysisProgress, ESTIMATE_NOTE, type FileNote } from '../../shared/api/analysis.ts';
import { namedLimits } from '../../shared/api/named-limits.ts';
import { findTranscripts } from '../clients/claude/transcripts/find.ts';
import type { PastPrompt } from '../accounting/forecasts/learning.ts';
import { UserError } from '../base/user-error.ts';
import type { Method } from './method.ts';
import { measureInOrder } from './pool.ts';
import { RunningTotals } from './totals.ts';

export interface AnalysisOptions {
  onProgress?: (progress: AnalysisProgress) => void;
  signal?: AbortSignal;
  /** Cores to leave to other work, where there are enough. */
  spareCores?: number;
}

export interface AnalysisResult {
  analysis: Analysis;
  /** For seeding the predictor. */
  prompts: PastPrompt[];
}

/** Each holds one transcript in memory. */
const MOST_THREADS = 4;
const MOST_REASONS_IN_A_MESSAGE = 10;

/** Rejects with a `UserError` where no file holds a call. */
export async function analyze(
  paths: readonly string[],
  method: Method,
  options: AnalysisOptions = {},
): Promise<AnalysisResult> {
  const { onProgress, signal, spareCores = 0 } = options;
  const { files, skipped } = await findTranscripts(paths);
  const threads = Math.min(MOST_THREADS, Math.max(1, availableParallelism() - spareCores));
  const totalBytes = files.reduce((total, { bytes }) => total + bytes, 0) || 1;
  const running = new RunningTotals(method.strategies);
  const warnings: FileNote[] = [];
  let progress = { files: 0, totalFiles: files.length, share: 0 };
  let filesRead = 0;

  onProgress?.(progress);
  for await (const [{ path, bytes }, measured] of measureInOrder(files, method, threads, signal)) {
    if ('whySkipped' in measured) skipped.push({ path, reason: measured.whySkipped });
    else {
      filesRead++;
      for (const reason of measured.warnings) warnings.push({ path, reason });
      for (const conversation of measured.conversations) running.add(conversation);
    }
    progress = { ...progress, files: progress.files + 1, share: Math.min(1, progress.share + bytes / totalBytes) };
    onProgress?.(progress);
  }

  const totals = running.totals();
  if (totals.total.calls === 0) throw nothingFound(paths, skipped);
  const { limits } = method.plan;
  const unit = { currency: method.policy.currency, limits, ...namedLimits(limits) };
  const analysis = {
    note: ESTIMATE_NOTE,
    ...unit,
    strategies: [...method.strategies],
    filesRead,
    ...totals,
    skipped,
    warnings,
  };
  return { analysis, prompts: running.newestPrompts() };
}

function nothingFound(paths: readonly string[], skipped: readonly FileNote[]): UserError {
  const where = paths.length === 1 ? paths[0] : 'those paths';
  const reasons = skipped.slice(0, MOST_REASONS_IN_A_MESSAGE).map(({ path, reason }) => `Skipped ${path}: ${reason}.`);
  const why =
    reasons.length > 0 ? reasons.join('\n') : 'A transcript is a .jsonl or .jsonl.gz file that records API calls.';
  return new UserError(`No Claude Code session was found in ${where}.\n${why}`);
}
