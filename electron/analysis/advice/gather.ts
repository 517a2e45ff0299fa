// Brings a user's work together from their transcripts and the ledger, with no call counted twice.
import { availableParallelism } from 'node:os';
import { setImmediate as pause } from 'node:timers/promises';
import type { FileNote } from '../../../shared/api/analysis.ts';
import { storedTraits } from '../../accounting/traits.ts';
import { findTranscripts, type TranscriptFile } from '../../clients/claude/transcripts/find.ts';
import { wasBilled } from '../../core/cost/costs.ts';
import { type CallRow, toCall } from '../../store/call-rows.ts';
import type { Reader } from '../../store/reader.ts';
import { readCallRows, readSessionStamps, type SessionStamp } from '../../store/recent-use.ts';
import type { Db } from '../../store/store.ts';
import { runInOrder } from '../pool.ts';
import type { FileUse } from '../use/transcript-use.ts';
import { endOf, listsTools, sizedPreamble, turnsOf, type UsedCall, type UsedConversation } from '../use/use.ts';

export interface Gathered {
  conversations: UsedConversation[];
  skipped: FileNote[];
  warnings: FileNote[];
}

/** Recent work is the last month's, or where that is little, so many of the newest sessions. */
const RECENT = { ms: 30 * 86_400_000, sessions: 50 };
const MOST_THREADS = 4;

/** Reads transcripts, and on a later call only those that have grown. */
export class TranscriptSurvey {
  #known = new Map<string, FileUse>();

  async read(paths: readonly string[], signal?: AbortSignal): Promise<Gathered> {
    const { files, skipped } = await findTranscripts(paths);
    const keyOf = ({ path, bytes }: TranscriptFile): string => `${bytes} ${path}`;
    const current = new Set(files.map(keyOf));
    const known = new Map([...this.#known].filter(([key]) => current.has(key)));
    const unread = files.filter((file) => !known.has(keyOf(file)));
    const threads = Math.min(MOST_THREADS, Math.max(1, availableParallelism() - 1));
    for await (const [file, use] of runInOrder<TranscriptFile, FileUse>(unread, { name: 'survey' }, threads, signal))
      known.set(keyOf(file), use);
    this.#known = known;

    const gathered: Gathered = { conversations: [], skipped, warnings: [] };
    const counted = new Set<string>();
    for (const file of files) {
      const [{ path }, use] = [file, known.get(keyOf(file))];
      if (!use) continue;
      if ('whySkipped' in use) {
        skipped.push({ path, reason: use.whySkipped });
        continue;
      }
      for (const reason of use.warnings) gathered.warnings.push({ path, reason });
      for (const conversation of use.conversations) {
        const calls = conversation.calls.filter(({ id }) => counted.size < counted.add(id).size);
        if (calls.length > 0) gathered.conversations.push({ ...conversation, calls });
      }
    }
    return gathered;
  }
}

/** A session at a time, so that no stream waits for long. */
export async function readLedgerUse(reader: Reader, now: number): Promise<UsedConversation[]> {
  const conversations: UsedConversation[] = [];
  for (const session of recentOf(reader.read(readSessionStamps), now)) {
    conversations.push(...reader.read((db) => conversationsOf(db, session)));
    await pause();
  }
  return conversations;
}

function conversationsOf(db: Db, { id: sessionId, project }: SessionStamp): UsedConversation[] {
  const rows = Map.groupBy(readCallRows(db, sessionId), (row) => row.conversation_id);
  return [...rows].flatMap(([conversationId, own]) => {
    const calls = own.map(usedCall).filter(wasBilled);
    const ref = { sessionId, conversationId };
    const traits = storedTraits(db, ref) ?? { preamble: [], openingTokens: null, toolsCalled: [], effort: null };
    const first = calls.find(({ kind }) => kind === 'turn');
    if (calls.length === 0) return [];
    return [{ ...ref, project, ...traits, ...sizedPreamble(traits, first), thinkingShare: null, calls }];
  });
}

function usedCall(row: CallRow): UsedCall {
  const { at, kind, model, usage, extraUsage, priceFactor, decision } = toCall(row);
  const restart = decision.action === 'cut' || decision.action === 'restore' ? 'checkpoint' : null;
  return { at, kind, model, usage, extraUsage, priceFactor, restart };
}

/** Only the ledger has side calls and checkpoints. Only a transcript has thinking, and the calls made before connecting. */
export function mergeUse(
  transcripts: readonly UsedConversation[],
  ledger: readonly UsedConversation[],
): UsedConversation[] {
  const keyOf = ({ sessionId, conversationId }: UsedConversation): string => `${sessionId} ${conversationId}`;
  const written = Map.groupBy(transcripts, keyOf);
  const merged = ledger.map((seen) => {
    const [first, ...more] = written.get(keyOf(seen)) ?? [];
    written.delete(keyOf(seen));
    if (!first) return seen;
    const writtenCalls = [first, ...more].flatMap(({ calls }) => calls);
    const besideTurns = seen.calls.filter(({ kind }) => kind !== 'turn');
    const calls =
      writtenCalls.length > turnsOf(seen).length
        ? [...writtenCalls, ...besideTurns].sort((a, b) => a.at - b.at)
        : seen.calls;
    const toolsCalled = [seen, first, ...more].flatMap((each) => each.toolsCalled);
    return { ...(listsTools(seen) ? seen : first), thinkingShare: first.thinkingShare, toolsCalled, calls };
  });
  return [...[...written.values()].flat(), ...merged];
}

export function recentUse(conversations: readonly UsedConversation[], now: number): UsedConversation[] {
  const sessions = [...Map.groupBy(conversations, ({ sessionId }) => sessionId).values()]
    .map((own) => ({ own, lastAt: Math.max(...own.map(endOf)) }))
    .sort((a, b) => b.lastAt - a.lastAt);
  return recentOf(sessions, now).flatMap(({ own }) => own);
}

/** `sessions` are newest first. */
function recentOf<Session extends { lastAt: number }>(sessions: readonly Session[], now: number): Session[] {
  return sessions.filter(({ lastAt }, rank) => rank < RECENT.sessions || now - lastAt < RECENT.ms);
}
