// A user's past work as every report on it sees it, from transcripts or from the ledger: tokens and names, and no text.
import { type CallRecord, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { ClientId } from '../../../shared/clients.ts';
import type { UseRow } from '../report/tally.ts';
import type { Rewrite } from './rewrites.ts';
import type { PreambleItem, Traits } from './traits.ts';

/** Only the ledger knows what paid for a call. */
export interface UsedCall extends UseRow, Partial<Pick<CallRecord, 'currency'>> {
  rewrite?: Rewrite;
}

export interface UsedConversation extends Omit<Traits, 'openingTokens'> {
  client: ClientId;
  sessionId: string;
  conversationId: string;
  project: string | null;
  /** Reported tokens for each estimated one, beyond what the model's tokenizer explains. */
  calibration: number;
  /** Of its output. Null with no transcript to tell. */
  thinkingShare: number | null;
  /** Oldest first, and at least one. */
  calls: UsedCall[];
}

export function isMain({ conversationId }: UsedConversation): boolean {
  return conversationId === MAIN_CONVERSATION;
}

export function turnsOf({ calls }: UsedConversation): UsedCall[] {
  return calls.filter(({ kind }) => kind === 'turn');
}

export function startOf({ calls }: UsedConversation): number {
  return calls[0]?.at ?? 0;
}

export function endOf({ calls }: UsedConversation): number {
  return calls.at(-1)?.at ?? 0;
}

export function listsTools({ preamble }: Pick<Traits, 'preamble'>): boolean {
  return preamble.some(({ kind }) => kind === 'tool');
}

export function sessionsIn(conversations: readonly UsedConversation[]): number {
  return new Set(conversations.map(({ sessionId }) => sessionId)).size;
}

export function callsIn(conversations: readonly UsedConversation[]): number {
  return conversations.reduce((total, { calls }) => total + calls.length, 0);
}

export function charactersIn(items: readonly PreambleItem[]): number {
  return items.reduce((total, { characters }) => total + characters, 0);
}
