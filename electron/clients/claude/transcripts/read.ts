// Reads one Claude Code transcript, of any client version, into the conversations that it records.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { isRecord } from '../../../core/history/wire.ts';
import type { Recording } from './recording.ts';
import { codeOf, messageOf } from '../../../base/user-error.ts';
import { entryOf, stringOr } from './entries.ts';
import { type Line, READ_LIMITS, type ReadLimits, readLines, TranscriptError } from './lines.ts';
import { Thread, type TranscriptCall } from './thread.ts';

export interface TranscriptRecording extends Recording {
  calls: TranscriptCall[];
}

export interface Transcript {
  /** Those that made a call: the main thread first, then subagents. */
  recordings: TranscriptRecording[];
  /** What was left out of a file that could otherwise be read. */
  warnings: string[];
}

type RecordListener = (record: Record<string, unknown>, conversationId: string) => void;

/** Rejects with a `TranscriptError` where nothing in the file can be used. */
export async function readTranscript(
  path: string,
  limits: ReadLimits = READ_LIMITS,
  onRecord?: RecordListener,
): Promise<Transcript> {
  const reader = new TranscriptReader(path, onRecord);
  try {
    for await (const line of readLines(path, limits)) reader.add(line);
  } catch (error) {
    if (error instanceof TranscriptError) throw error;
    if (!reader.hasRecords) throw new TranscriptError(whyUnreadable(error), { cause: error });
    return reader.finish(`it was read only in part: ${whyUnreadable(error)}`);
  }
  return reader.finish();
}

export const TRANSCRIPT_SUFFIX = /\.jsonl(\.gz)?$/i;

/** Where a session's subagents have their files. Early clients put them beside the session's own. */
export function subagentsFolder(path: string): string {
  return join(path.replace(TRANSCRIPT_SUFFIX, ''), 'subagents');
}

export function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'there is no such file or folder';
  if (code === 'EACCES' || code === 'EPERM') return 'you do not have permission to read it';
  if (code.startsWith('Z_')) return 'its gzip data is damaged or cut short';
  return messageOf(error);
}

class TranscriptReader {
  hasRecords = false;
  readonly #path: string;
  readonly #name: string;
  readonly #onRecord: RecordListener | undefined;
  readonly #hasOwnFile = new Map<string, boolean>();
  readonly #threads = new Map([[MAIN_CONVERSATION, new Thread()]]);
  /** Every record read so far, with the conversation that it belongs to. */
  readonly #conversationByUuid = new Map<string, string>();
  /** With their times: a record that is written again keeps its time, and one that only reuses an id does not. */
  readonly #recordsSeen = new Set<string>();
  readonly #faults = new Map<string, { firstLine: number; count: number }>();
  #sessionId: string | undefined;
  #project: string | null = null;

  constructor(path: string, onRecord: RecordListener | undefined) {
    this.#onRecord = onRecord;
    this.#path = path;
    this.#name = basename(path).replace(TRANSCRIPT_SUFFIX, '');
  }

  add({ number, text }: Line): void {
    if (text === null) return this.#fault('over the limit on length', number);
    // Trimming also takes off the byte order marks that joining files leaves inside one.
    const json = text.trim();
    if (json === '') return;
    try {
      const record: unknown = JSON.parse(json);
      if (!isRecord(record) || typeof record.type !== 'string') return this.#fault('not a transcript record', number);
      if (record.type === 'assistant' && !isRecord(record.message))
        this.#fault('a reply in an unknown form, which is not counted', number);
      this.#addRecord(this.#relayedIn(record) ?? record);
    } catch (error) {
      this.#fault(error instanceof RangeError ? 'nested too deeply' : 'half-written or not JSON', number);
    }
  }

  finish(...moreWarnings: string[]): Transcript {
    const warnings = [...this.#faults].map(([fault, { firstLine, count }]) =>
      count === 1 ? `line ${firstLine} is ${fault}` : `line ${firstLine} and ${count - 1} more are ${fault}`,
    );
    if (!this.hasRecords && warnings.length > 0) {
      throw new TranscriptError(`it is not a Claude Code transcript: ${warnings.join('; ')}`);
    }
    const sessionId = this.#sessionId ?? this.#name;
    const recordings = [...this.#threads]
      .map(([conversationId, thread]) => ({ sessionId, conversationId, project: this.#project, calls: thread.calls() }))
      .filter(({ calls }) => calls.length > 0);
    return { recordings, warnings: [...warnings, ...moreWarnings] };
  }

  #addRecord(record: Record<string, unknown>): void {
    this.hasRecords = true;
    const uuid = stringOr(record.uuid, undefined);
    const stamp = `${uuid} ${stringOr(record.timestamp, '')}`;
    if (uuid !== undefined && this.#recordsSeen.has(stamp)) return;
    this.#recordsSeen.add(stamp);
    const conversationId = this.#conversationOf(record);
    if (uuid !== undefined) this.#conversationByUuid.set(uuid, conversationId);
    this.#onRecord?.(record, conversationId);

    const entry = entryOf(record);
    if (!entry) return;
    // A fork starts with records that name the session it came from, so the last name is the file's own.
    this.#sessionId = stringOr(record.sessionId, this.#sessionId);
    this.#project ??= stringOr(record.cwd, null);
    const thread = this.#threads.get(conversationId) ?? new Thread();
    this.#threads.set(conversationId, thread);
    thread.add(entry, Date.parse(stringOr(record.timestamp, '')));
  }

  /** Some clients copied most of a subagent's records into the main file, as progress. They stand in for a lost file. */
  #relayedIn({ type, data }: Record<string, unknown>): Record<string, unknown> | undefined {
    if (type !== 'progress' || !isRecord(data) || !isRecord(data.message)) return undefined;
    const agentId = stringOr(data.agentId, undefined);
    if (agentId === undefined) return undefined;
    if (!this.#hasOwnFile.has(agentId)) {
      const files = [subagentsFolder(this.#path), dirname(this.#path)].map((folder) =>
        join(folder, `agent-${agentId}.jsonl`),
      );
      this.#hasOwnFile.set(
        agentId,
        files.some((file) => existsSync(file) || existsSync(`${file}.gz`)),
      );
    }
    return this.#hasOwnFile.get(agentId) ? undefined : { ...data.message, isSidechain: true, agentId };
  }

  #conversationOf(record: Record<string, unknown>): string {
    if (record.isSidechain !== true) return MAIN_CONVERSATION;
    const named = stringOr(record.agentId, /^agent-(.+)/.exec(this.#name)?.[1]);
    if (named !== undefined) return named;
    // Early clients wrote subagents into the main file, unnamed and interleaved: only the chain of parents parts them.
    const parent = this.#conversationByUuid.get(stringOr(record.parentUuid, ''));
    return parent !== undefined && parent !== MAIN_CONVERSATION ? parent : `sidechain-${this.#threads.size}`;
  }

  #fault(fault: string, line: number): void {
    const known = this.#faults.get(fault) ?? { firstLine: line, count: 0 };
    this.#faults.set(fault, { ...known, count: known.count + 1 });
  }
}
