// The ledger's recent calls as rows, and how they join those from transcripts with no call counted twice.
import { setImmediate as pause } from 'node:timers/promises';
import { storedTraits } from '../../accounting/traits.ts';
import { wasBilled } from '../../core/cost/costs.ts';
import { type CallRow, toCall } from '../../store/call-rows.ts';
import type { Reader } from '../../store/reader.ts';
import { readCallRows, readSessionStamps, type SessionStamp } from '../../store/recent-use.ts';
import type { Db } from '../../store/store.ts';
import { withRewrites } from '../../core/use/rewrites.ts';
import { endOf, listsTools, turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import { sizedPreamble } from '../../models/sizes.ts';

/** Recent work is the last month's, or where that is little, so many of the newest sessions. */
const RECENT = { ms: 30 * 86_400_000, sessions: 50 };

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
    const calls = usedCalls(own);
    const ref = { sessionId, conversationId };
    const traits = storedTraits(db, ref);
    const first = calls.find(({ kind }) => kind === 'turn');
    const client = own[0]?.client;
    if (!client || calls.length === 0) return [];
    return [{ ...ref, client, project, ...traits, ...sizedPreamble(traits, first), thinkingShare: null, calls }];
  });
}

function usedCalls(rows: readonly CallRow[]): UsedCall[] {
  const calls = withRewrites(rows.map(toCall).filter(wasBilled), ({ decision: { action } }) =>
    action === 'cut' || action === 'restore' ? 'checkpoint' : undefined,
  );
  return calls.map(({ at, kind, model, currency, usage, extraUsage, priceFactor, webSearches, rewrite }) => {
    return { at, kind, model, currency, usage, extraUsage, priceFactor, webSearches, rewrite };
  });
}

/** Only the ledger has side calls and checkpoints. Only a transcript has thinking, launches, and calls from before connecting. */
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
    const { thinkingShare, launches } = first;
    const { effort, effortChanges } = first.effort === null ? seen : first;
    const agentType = first.agentType ?? seen.agentType;
    const traits = { effort, effortChanges, agentType, launches, toolsCalled, chores: seen.chores };
    return { ...(listsTools(seen) ? seen : first), ...traits, thinkingShare, calls };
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
