// How a checkpoint gets into the client's history: the mod runs `/compact`, and answers it with the client's own rows.
import { watchFilesIn } from './changed-files.ts';
import type { Compacted, Events, Host, On, Row } from './host.ts';
import { propose } from './proposal.ts';
import type { Outcome, Stubs } from './protocol.ts';
import { withStubs } from './rows.ts';
import { ask, inBackground, soon } from './service.ts';
import { messagesOf, whoIs } from './session.ts';
import { standing } from './standing.ts';

/** Given to `/compact`, which tells Plateau's own from one that the user typed. */
const OWN_COMPACTION = '(a Plateau checkpoint)';
const NO_CHECKPOINT: Compacted = { skip: 'Plateau made no checkpoint' };
const RETRY_AFTER_MS = 1000;
const SUMMARY_OPENING = 'This session is being continued from';

/** The checkpoint that the mod's own `/compact` is to apply. It has no stubs once it has been withdrawn. */
let pending: { stubs?: Stubs; wasAsked: boolean; isMade: boolean } | undefined;
/** Something else answers `/compact` in this process, and is not to be set off again. */
let isTaken = false;
/** The client has had a summary written ahead of time, which it will use at its next compaction. */
let isSummaryPaidFor = false;

export function answerCompactions(on: On): void {
  on('session.compact', async ($, e, next) => {
    if (isOwn(e)) return answerOwn($, e.messages);
    if (e.agentId) return next(e);
    const mayStandIn = e.trigger === 'auto' && standing.isHeard && !isSummaryPaidFor;
    const { stubs } = mayStandIn ? await propose($, 'full', soon()) : {};
    const messages = stubs && (await checkpointOf($, e.messages, stubs));
    if (stubs) tell($, messages ? 'made' : 'unmatched');
    const result = messages ? { messages } : await next(e);
    isSummaryPaidFor = e.trigger === 'precompute' && !result.skip;
    return result;
    // A hook that throws would be followed by a paid summary.
  }).catch((_$, e, next) => (isOwn(e) ? NO_CHECKPOINT : next(e)));
}

/** The client runs the command when it is free to, so nothing waits for that. */
export function compactWith($: Host, stubs: Stubs): void {
  if (isTaken) tell($, 'answered-by-other');
  else if (!pending) void runCompact($, stubs).then((outcome) => outcome && tell($, outcome));
}

/** A turn that gets ahead of the command warms the cache again. */
export function withdrawCheckpoint(): void {
  if (pending) pending.stubs = undefined;
}

function isOwn({ instructions }: Events['session.compact']): boolean {
  return instructions?.includes(OWN_COMPACTION) ?? false;
}

async function runCompact($: Host, stubs: Stubs): Promise<Outcome | undefined> {
  const checkpoint: typeof pending = { stubs, wasAsked: false, isMade: false };
  pending = checkpoint;
  try {
    const run = (): Promise<unknown> => $.command.run({ command: 'compact', args: OWN_COMPACTION });
    // The client may only have been busy, as with the slash command that asked for this checkpoint.
    await run().catch(async (error: unknown) => {
      await $.clock.sleep(RETRY_AFTER_MS);
      if (!checkpoint.stubs || checkpoint.wasAsked) throw error;
      await run();
    });
    if (checkpoint.isMade) return 'made';
    if (checkpoint.wasAsked) return checkpoint.stubs && 'unmatched';
    isTaken = true;
    const [first = {}] = await messagesOf($);
    return JSON.stringify(first).includes(SUMMARY_OPENING) ? 'summarised' : 'answered-by-other';
  } catch {
    return checkpoint.stubs && 'refused';
  } finally {
    pending = undefined;
  }
}

async function answerOwn($: Host, rows: readonly Row[]): Promise<Compacted> {
  const checkpoint = pending;
  if (!checkpoint) return NO_CHECKPOINT;
  checkpoint.wasAsked = true;
  const messages = checkpoint.stubs && (await checkpointOf($, rows, checkpoint.stubs));
  checkpoint.isMade = messages !== undefined;
  return messages ? { messages } : NO_CHECKPOINT;
}

async function checkpointOf($: Host, rows: readonly Row[], stubs: Stubs): Promise<Row[] | undefined> {
  const messages = withStubs(rows, stubs, await messagesOf($));
  if (messages) await watchFilesIn($, rows);
  return messages;
}

function tell($: Host, outcome: Outcome): void {
  $.session.waitUntil(
    inBackground(async () => {
      const { reason } = await ask($, { type: 'outcome', who: await whoIs($), outcome });
      if (outcome !== 'made' && reason) $.ui.toast(reason);
    }),
  );
}
