// Reads one Claude Code transcript, of any client version, into the conversations that it records.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { isRecord } from '../../../core/history/wire.ts';
import {
  type Recording,
  TRANSCRIPT_SUFFIX,
  type TranscriptReader,
  type TranscriptRecord,
} from '../../interfaces/transcripts.ts';
import { entryOf, stringOr } from './entries.ts';
import { replayTermsFor } from './terms.ts';
import { Thread } from './thread.ts';
import { TraitsReader } from './traits.ts';

/** Where a session's subagents have their files. Early clients put them beside the session's own. */
export function subagentsFolder(path: string): string {
  return join(path.replace(TRANSCRIPT_SUFFIX, ''), 'subagents');
}

export class ClaudeReader implements TranscriptReader {
  readonly #path: string;
  readonly #name: string;
  readonly #traits = new TraitsReader();
  readonly #hasOwnFile = new Map<string, boolean>();
  readonly #threads = new Map([[MAIN_CONVERSATION, new Thread()]]);
  /** Every record read so far, with the conversation that it belongs to. */
  readonly #conversationByUuid = new Map<string, string>();
  /** With their times: a record that is written again keeps its time, and one that only reuses an id does not. */
  readonly #recordsSeen = new Set<string>();
  #sessionId: string | undefined;
  #project: string | null = null;

  constructor(path: string) {
    this.#path = path;
    this.#name = basename(path).replace(TRANSCRIPT_SUFFIX, '');
  }

  add(record: TranscriptRecord): string | undefined {
    this.#addRecord(this.#relayedIn(record) ?? record);
    const isUnknown = record.type === 'assistant' && !isRecord(record.message);
    return isUnknown ? 'a reply in an unknown form, which is not counted' : undefined;
  }

  recordings(): Recording[] {
    const session = { client: 'claude', sessionId: this.#sessionId ?? this.#name, project: this.#project } as const;
    return [...this.#threads].map(([conversationId, thread]) => {
      const calls = thread.calls();
      const traits = this.#traits.traitsOf(conversationId, calls);
      return { ...session, conversationId, calls, traits, terms: replayTermsFor(calls) };
    });
  }

  #addRecord(record: Record<string, unknown>): void {
    const uuid = stringOr(record.uuid, undefined);
    const stamp = `${uuid} ${stringOr(record.timestamp, '')}`;
    if (uuid !== undefined && this.#recordsSeen.has(stamp)) return;
    this.#recordsSeen.add(stamp);
    const conversationId = this.#conversationOf(record);
    if (uuid !== undefined) this.#conversationByUuid.set(uuid, conversationId);
    this.#traits.add(record, conversationId);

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
}
