// Reads folders of transcripts into conversations in which no call comes twice. `analyze` and `advise` both start here.
import { hash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import type { AnalysisProgress, FileNote } from '../../shared/api/analysis.ts';
import { formatCount } from '../../shared/format.ts';
import { promptTokens } from '../../shared/usage.ts';
import { findTranscripts, type TranscriptFile } from './transcripts/find.ts';
import type { Methods } from './use/method.ts';
import { readInOrder } from './pool.ts';
import type { FileUse, RecordedCall, RecordedUse } from './use/transcript-use.ts';

export interface SurveyOptions {
  /** With these, each conversation is replayed too. */
  methods?: Methods;
  /** What an earlier survey with no methods read. Only files that have grown are read again, and it is brought up to date. */
  known?: KnownFiles;
  onProgress?: (progress: AnalysisProgress) => void;
  signal?: AbortSignal;
  /** Cores to leave to other work, where there are enough. */
  spareCores?: number;
}

export type KnownFiles = Map<string, FileUse>;

export interface FileNotes {
  filesRead: number;
  skipped: FileNote[];
  warnings: FileNote[];
}

/** Each holds one transcript in memory. */
const MOST_AT_ONCE = 4;

const hasCounts = ({ usage }: RecordedCall): boolean => promptTokens(usage) > 0;
const isOriginal = (call: RecordedCall): boolean => hasCounts(call) && !call.isCopy;

/**
 * Gives `take` each conversation, with those of its calls that no earlier one had. A call counts in the oldest file that
 * has its token counts: a fork's copy may have lost them. A call that is known for a copy counts only if no file has the original.
 */
export async function survey(
  paths: readonly string[],
  take: (conversation: RecordedUse) => void,
  options: SurveyOptions,
): Promise<FileNotes> {
  const { files, skipped } = await findTranscripts(paths);
  const notes: FileNotes = { filesRead: 0, skipped, warnings: [] };
  const claim = createClaims();
  const takeIfAny = (conversation: RecordedUse): void => {
    if (conversation.calls.length > 0) take(conversation);
  };
  // Those with a call of which a later file may have the original.
  const waiting: { path: string; conversation: RecordedUse }[] = [];

  for await (const [{ path }, use] of usesOf(files, options)) {
    if ('whySkipped' in use) {
      skipped.push({ path, reason: use.whySkipped });
      continue;
    }
    notes.filesRead++;
    for (const reason of use.warnings) notes.warnings.push({ path, reason });
    for (const whole of use.conversations) {
      const conversation = { ...whole, calls: whole.calls.filter((call) => !isOriginal(call) || claim(call)) };
      if (conversation.calls.every(isOriginal)) takeIfAny(conversation);
      else waiting.push({ path, conversation });
    }
  }

  for (const [path, ofFile] of Map.groupBy(waiting, (each) => each.path)) {
    let uncounted = 0;
    for (const { conversation } of ofFile) {
      const calls = conversation.calls.filter((call) => isOriginal(call) || claim(call));
      uncounted += calls.filter((call) => !hasCounts(call)).length;
      takeIfAny({ ...conversation, calls });
    }
    const reason = `no token counts can be read for ${formatCount(uncounted, 'call')}, so the cost is too low`;
    if (uncounted > 0) notes.warnings.push({ path, reason });
  }
  return notes;
}

/** Gives a function that is true for the first copy of a call. It outlives every file, so it holds 48-bit hashes. */
function createClaims(): (call: RecordedCall) => boolean {
  const claimed = new Set<number>();
  return ({ keys }) => {
    const hashes = keys.map((key) => hash('sha1', key, 'buffer').readUIntLE(0, 6));
    const isFirst = !hashes.some((each) => claimed.has(each));
    for (const each of hashes) claimed.add(each);
    return isFirst;
  };
}

/** In the order of the files. */
async function* usesOf(
  files: readonly TranscriptFile[],
  { methods, known, onProgress, signal, spareCores = 0 }: SurveyOptions,
): AsyncGenerator<[TranscriptFile, FileUse]> {
  const keyOf = ({ path, bytes }: TranscriptFile): string => `${bytes} ${path}`;
  const unread = files.filter((file) => !known?.has(keyOf(file)));
  const atOnce = Math.min(MOST_AT_ONCE, Math.max(1, availableParallelism() - spareCores));
  const totalBytes = unread.reduce((total, { bytes }) => total + bytes, 0) || 1;
  let progress = { files: 0, totalFiles: unread.length, share: 0 };
  onProgress?.(progress);
  for await (const [file, use] of readInOrder(unread, { methods }, atOnce, signal)) {
    if (known) known.set(keyOf(file), use);
    else yield [file, use];
    progress = { ...progress, files: progress.files + 1, share: Math.min(1, progress.share + file.bytes / totalBytes) };
    onProgress?.(progress);
  }
  if (!known) return;
  const current = new Map(files.map((file) => [keyOf(file), file]));
  for (const key of known.keys()) if (!current.has(key)) known.delete(key);
  for (const [key, file] of current) {
    const use = known.get(key);
    if (use) yield [file, use];
  }
}
