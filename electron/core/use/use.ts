// A user's past work as every report on it sees it, from transcripts or from the ledger: tokens and names, and no text.
import { type CallRecord, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { ClientId } from '../../../shared/clients.ts';
import { promptTokens } from '../../../shared/usage.ts';
import { initialScale, tokensIn } from '../history/tokens.ts';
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

/** What so many characters of the conversation's preamble come to on a model. */
export function preambleTokens({ calibration }: UsedConversation, characters: number, model: string): number {
  return tokensIn(characters) * calibration * initialScale(model);
}

export function charactersIn(items: readonly PreambleItem[]): number {
  return items.reduce((total, { characters }) => total + characters, 0);
}

/** Beyond these, the first call held something that has no estimate. */
const CALIBRATION = { least: 0.5, most: 1.5 };

/** Sets the preamble against the first call's reported size. Where the tools are not listed, they are what is left. */
export function sizedPreamble(
  traits: Traits,
  first: Pick<UsedCall, 'model' | 'usage'> | undefined,
): Pick<UsedConversation, 'preamble' | 'calibration'> {
  const { preamble, openingTokens } = traits;
  if (!first || !openingTokens) return { preamble, calibration: 1 };
  const reported = promptTokens(first.usage) / initialScale(first.model);
  if (listsTools(traits)) {
    return { preamble, calibration: Math.min(CALIBRATION.most, Math.max(CALIBRATION.least, reported / openingTokens)) };
  }
  const characters = (Math.max(0, reported - openingTokens) * 1000) / tokensIn(1000);
  const rest = { kind: 'system', name: 'With tools, where the transcript does not list them', characters } as const;
  return { preamble: [...preamble, rest], calibration: 1 };
}
