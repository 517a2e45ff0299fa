// The earlier forms in which to send a request that the API has refused, and what is to blame if one is accepted.
import { hold } from '../strategy/decide.ts';
import type { Complaint } from './client.ts';
import { type Conversation, hidesCalls } from './conversation.ts';
import { fullHistoryFits } from './guards.ts';
import type { Checkpoint, Fact } from './journal.ts';
import { type Draft, draftOf } from './draft.ts';
import { restored } from './project.ts';
import { extensionInForce } from './extension.ts';
import type { Change } from './request.ts';

export type Suspect = Change | 'restore';

/** Its draft's facts are stored only if it is accepted: an outage must not undo a checkpoint. */
export interface Retry {
  draft: Draft;
  suspect: Suspect;
}

const REFUSED = hold('refused', 'The API refused the new form, so the request went again in the one before.');
/** The client's own retries come first, as most such errors pass. */
const FAILURES_BEFORE_RETRY = 2;

export function mayBeRefusal(status: number, { request, footprint }: Draft, { failures }: Conversation): boolean {
  if (request.kind === 'side-question') return false;
  const isRepeated = failures?.anchor === footprint.anchor && failures.status === status;
  return status === 400 || (isRepeated && failures.count === FAILURES_BEFORE_RETRY);
}

/** An overload says nothing of the request. */
export function failuresAfter(
  status: number,
  { footprint: { anchor } }: Draft,
  { failures }: Conversation,
): Conversation['failures'] {
  if (status < 500 || status === 529) return undefined;
  const before = failures?.anchor === anchor && failures.status === status ? failures.count : 0;
  return { anchor, status, count: before + 1 };
}

/** In the order to try them. */
export function retriesOf(refused: Draft, conversation: Conversation, complaint: Complaint | undefined): Retry[] {
  const { request, state, layout, footprint, compressedByRule } = refused;
  const { journal, layouts } = conversation;
  const { checkpoint } = layout;
  const under = (form: Checkpoint | undefined, facts: Fact[]): Draft => {
    const earlier = layouts.of(request.history, form, journal.rewritesWith([]));
    return { ...draftOf(request, state, earlier, REFUSED, extensionInForce(request, state)), compressedByRule, facts };
  };
  // The form before a cut is longer still, and the client's own remedy, compaction, needs the shorter one.
  if (complaint === 'too-long' && (!checkpoint || checkpoint.head)) return [];

  const retries: Retry[] = [];
  const kind = checkpoint?.midLoop ? 'cut-mid-loop' : 'cut-at-prompt';
  if (checkpoint && !journal.wasAnswered(layout.form) && complaint !== 'cache-lifetime') {
    const revoked: Fact = { kind: 'revoked', anchor: checkpoint.anchor, data: { id: checkpoint.id } };
    const draft = under(journal.checkpointFor(request.history, checkpoint), [revoked]);
    retries.push({ draft, suspect: checkpoint.head ? kind : 'restore' });
  } else if (footprint.extension !== 'none' && state.last?.footprint.extension === 'none')
    retries.push({ draft: under(checkpoint, []), suspect: 'lifetime' });

  // A checkpoint that was accepted at first can be refused later, and the one before it would fare no better.
  const last = retries.at(-1)?.draft ?? under(checkpoint, []);
  if (checkpoint?.head && last.layout.checkpoint?.head && !complaint && fullHistoryFits(refused))
    retries.push({ draft: restored(last, conversation), suspect: kind });
  // No form may hide from the safety check what the refused one showed.
  return retries.filter(({ draft }) => !hidesCalls(request, draft.layout.checkpoint));
}

export function describeRefusal(suspect: Suspect, compactCommand: string): string {
  return {
    'cut-mid-loop':
      'The API refused a checkpoint inside a tool loop and accepted the request without it. For a week Plateau will cut only at your prompts on this model.',
    'cut-at-prompt':
      'The API refused a checkpoint at a new prompt and accepted the request without it. For a week Plateau will make no such cuts on this model.',
    lifetime:
      "The API refused the one-hour cache and accepted the request without it. For a week Plateau will leave this model's cache lifetime alone.",
    restore: `The API would not take the full history, so this session stays projected. Use ${compactCommand} to start from a summary.`,
  }[suspect];
}
