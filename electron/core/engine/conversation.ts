// What the engine holds of one conversation. Only `commit` and a reply change what it stores; the rest spares work.
import { startOfPrompt } from '../../../shared/first-prompt.ts';
import type { Answer } from './ports.ts';
import { type History, holds, openingOf } from '../history/history.ts';
import { promptOf } from '../history/prompts.ts';
import { type Checkpoint, Journal } from './journal.ts';
import { Layouts } from './layout.ts';
import type { ConversationMemory, ConversationRef } from './memory.ts';
import type { Content, Request } from './request.ts';
import { FIRST_STATE, STATE_NOTE, type State } from './state.ts';
import { readState } from './stored.ts';

export interface Conversation {
  readonly ref: ConversationRef;
  readonly project: string | null;
  readonly firstPrompt: string | null;
  readonly memory: ConversationMemory;
  readonly journal: Journal;
  readonly layouts: Layouts;
  state: State;
  /** Of its last turn, from which a quote starts again after a side question. */
  answer?: Answer;
  /** How often the upstream has answered this very request with the same 5xx. */
  failures?: { anchor: string; status: number; count: number };
}

/** `history` is its first request's, by which a fork finds what it inherits. */
export function openConversation(
  memory: ConversationMemory,
  ref: ConversationRef,
  { history, project, envelope }: Content,
): Conversation {
  const journal = new Journal(memory, ref, history, envelope.bindsThinking);
  const stored = readState(memory.readNote(journal.parent ?? ref, STATE_NOTE));
  return {
    ref,
    project: project(),
    firstPrompt: firstPromptOf(history),
    memory,
    journal,
    layouts: new Layouts(journal),
    // A fork shares its parent's cache, but not its savings.
    state: journal.parent ? { ...FIRST_STATE, last: stored.last, calibration: stored.calibration } : stored,
  };
}

export function firstPromptOf(history: History): string | null {
  return startOfPrompt(promptOf(openingOf(history), history.dialect) ?? '') || null;
}

/** The checkpoint under which the last answered request went. */
export function lastCheckpoint({ journal, state }: Conversation): Checkpoint | undefined {
  return journal.checkpointById(state.last?.footprint.form ?? '');
}

export function checkpointInForce(conversation: Conversation, { history, kind }: Request): Checkpoint | undefined {
  // A compaction leaves out the newest round, and so can stop short of the checkpoint that it should reuse.
  const last = kind === 'compaction' ? lastCheckpoint(conversation) : undefined;
  const fits = last?.head && holds(history, last.head.boundary) && history.rounds.length > last.head.rounds;
  return fits ? last : conversation.journal.checkpointFor(history);
}

/** The files that a checkpoint names can be deleted by hand, and a fork's go with the session that it forked from. */
export function hasLostFiles({ memory }: Conversation, checkpoint: Checkpoint | undefined): boolean {
  const path = checkpoint?.head?.savedPath;
  return path !== undefined && !memory.isSaved(path);
}

/** Whether the checkpoint has folded calls that a safety check now has to read. */
export function hidesCalls({ envelope }: Request, checkpoint: Checkpoint | undefined): boolean {
  return envelope.deepestFold !== undefined && checkpoint?.head?.keepsCalls === false;
}
