// The ledger's recent calls as rows, and how they join those from transcripts with no call counted twice.
import { setImmediate as pause } from 'node:timers/promises';
import { promptTokens } from '../../../shared/usage.ts';
import { storedTraits } from '../../accounting/traits.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { wasBilled } from '../../core/cost/costs.ts';
import { type CallRow, toCall } from '../../store/call-rows.ts';
import type { Reader } from '../../store/reader.ts';
import { readCallRows, readSessionStamps, type SessionStamp } from '../../store/recent-use.ts';
import type { Db } from '../../store/store.ts';
import type { Change } from '../../core/use/changes.ts';
import { withRewrites } from '../../core/use/rewrites.ts';
import { endOf, listsTools, startOf, turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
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
    const client = own[0]?.client;
    const calls = client ? usedCalls(own, CLIENTS[client].provider.cacheLifetimeMs) : [];
    const ref = { sessionId, conversationId };
    const traits = storedTraits(db, ref);
    const first = calls.find(({ kind }) => kind === 'turn');
    if (!client || calls.length === 0) return [];
    const changes = [...traits.changes, ...accountChanges(own)];
    return [
      { ...ref, client, project, ...traits, changes, ...sizedPreamble(traits, first), thinkingShare: null, calls },
    ];
  });
}

function accountChanges(rows: readonly CallRow[]): Change[] {
  const changed = rows.filter(({ account }, index) => account !== (rows[index - 1]?.account ?? account));
  return changed.map(({ at }) => ({ at, cause: 'account', name: '' }));
}

function usedCalls(rows: readonly CallRow[], cacheLifetimeMs: number | undefined): UsedCall[] {
  const calls = withRewrites(
    rows.map(toCall).filter(wasBilled),
    ({ decision: { action } }) => (action === 'cut' || action === 'restore' ? 'checkpoint' : undefined),
    cacheLifetimeMs,
  );
  return calls.map(({ at, kind, model, currency, usage, extraUsage, priceFactor, webSearches, rewrite }) => {
    return { at, kind, model, currency, usage, extraUsage, priceFactor, webSearches, rewrite };
  });
}

/** Only the ledger has checkpoints and every side call. Only a transcript has thinking, launches, and calls from before connecting. */
export function mergeUse(
  transcripts: readonly UsedConversation[],
  ledger: readonly UsedConversation[],
): UsedConversation[] {
  const keyOf = ({ sessionId, conversationId }: UsedConversation): string => `${sessionId} ${conversationId}`;
  const written = Map.groupBy(transcripts, keyOf);
  const merged = ledger.map((seen) => {
    const parts = written.get(keyOf(seen)) ?? [];
    written.delete(keyOf(seen));
    const first = parts.find((part) => turnsOf(part).length > 0) ?? parts[0];
    return first ? joined(seen, first, parts) : seen;
  });
  return [...[...written.values()].flat(), ...merged];
}

/** `parts` are all that transcripts hold of the conversation, and `first` the one with its opening. */
function joined(seen: UsedConversation, first: UsedConversation, parts: readonly UsedConversation[]): UsedConversation {
  const besideTurns = ({ calls }: UsedConversation): UsedCall[] => calls.filter(({ kind }) => kind !== 'turn');
  const writtenTurns = parts.flatMap(turnsOf);
  const isLedgerWhole = writtenTurns.length <= turnsOf(seen).length;
  const seenBeside = besideTurns(seen);
  const calls = [
    ...(isLedgerWhole ? seen.calls : [...withCheckpointsOf(seen, writtenTurns), ...seenBeside]),
    ...parts.flatMap(besideTurns).filter((call) => !seenBeside.some((other) => isSameCall(call, other))),
  ].sort((a, b) => a.at - b.at);
  return {
    ...(listsTools(seen) ? seen : first),
    ...(first.effort === null
      ? { effort: seen.effort, effortChanges: seen.effortChanges }
      : { effort: first.effort, effortChanges: first.effortChanges }),
    agentType: first.agentType ?? seen.agentType,
    launches: first.launches,
    thinkingShare: first.thinkingShare,
    chores: seen.chores,
    toolsCalled: [seen, ...parts].flatMap((each) => each.toolsCalled),
    // The proxy sees a request a moment after a transcript dates it, so its changes would fall on that one's next call.
    changes: [...(isLedgerWhole ? [seen] : []), ...parts].flatMap((each) => each.changes),
    outputs: parts.flatMap((each) => each.outputs.filter(({ at }) => at >= startOf(each))),
    calls,
  };
}

/** The ledger and a transcript share no id of a call, and date it a little differently. */
function isSameCall({ usage }: UsedCall, other: UsedCall): boolean {
  return promptTokens(usage) === promptTokens(other.usage) && usage.output === other.usage.output;
}

/** To a transcript, one of Plateau's checkpoints looks like a break of the cache. */
function withCheckpointsOf(ledger: UsedConversation, written: readonly UsedCall[]): UsedCall[] {
  const checkpoints = ledger.calls.filter(({ rewrite }) => rewrite?.cause === 'checkpoint');
  return written.map((call) => {
    const same = checkpoints.find((other) => isSameCall(call, other));
    return same ? { ...call, rewrite: same.rewrite } : call;
  });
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
