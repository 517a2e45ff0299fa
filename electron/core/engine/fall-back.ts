// What to blame when the API refuses a request and accepts it in the form before.
import type { Complaint } from './client.ts';
import type { Conversation } from './conversation.ts';
import type { Plan } from './plan.ts';
import type { Change } from './request.ts';

export type Suspect = Change | 'restore';

/** What in this plan the API has not yet been seen to accept. */
export function untriedIn(plan: Plan, { journal, state }: Conversation): 'checkpoint' | 'lifetime' | undefined {
  if (plan.request.kind !== 'turn') return undefined;
  if (!journal.wasAnswered(plan.layout.form)) return 'checkpoint';
  return plan.footprint.reach !== 'none' && state.last?.footprint.reach === 'none' ? 'lifetime' : undefined;
}

/** Undefined where the form before would do no better. */
export function suspectIn(
  { layout: { checkpoint } }: Plan,
  isNew: boolean,
  complaint?: Complaint,
): Suspect | undefined {
  // The form before a cut is longer still, and the client's own remedy, compaction, needs the shorter one.
  if (isNew && checkpoint?.head && complaint === 'too-long') return undefined;
  if (!isNew || complaint === 'cache-lifetime') return 'lifetime';
  if (!checkpoint?.head) return 'restore';
  return checkpoint.midLoop ? 'cut-mid-loop' : 'cut-at-prompt';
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
