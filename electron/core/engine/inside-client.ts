// The pipeline for a caller that runs inside the client, and so cannot change a request on its way. Such a caller asks
// for a checkpoint between turns, applies it to the client's own history, and reports each request once it has been sent.
import { hold } from '../strategy/decide.ts';
import { isMidLoop } from './sketch.ts';
import type { Decision } from '../../../shared/calls.ts';
import { tokensOf } from '../history/history.ts';
import type { Work } from '../work.ts';
import { saveFiles } from './commit.ts';
import type { Context } from './context.ts';
import type { Conversation } from './conversation.ts';
import { decide } from './decide.ts';
import { type Draft, draftOf } from './draft.ts';
import { FAULT } from './faults.ts';
import { NO_REWRITES } from './journal.ts';
import { load } from './load.ts';
import type { Prepared } from './pipeline.ts';
import { project } from './project.ts';
import type { Passing } from './client.ts';
import type { Request } from './request.ts';
import { STATE_NOTE, type State } from './state.ts';

/** What was done to a request before the client sent it. */
export interface Changes {
  compressedByRule: Record<string, number>;
  /** For the ledger. `cut` says that this is the first request since the client took a checkpoint. */
  decision?: Decision;
  /** False while the caller's checkpoints are known to fail. No quote then counts on one. */
  canCut?: boolean;
}

/** What the journal says that a proxy once made of this history has no hold on it now. */
function asWritten(request: Request, { layouts, state }: Conversation): Draft {
  return draftOf(request, state, layouts.of(request.history, undefined, NO_REWRITES), FAULT, 'none');
}

export function* runSent<Input, Source, Body>(
  input: Input,
  { compressedByRule, decision, canCut = true }: Changes,
  context: Context<Input, Source, Body>,
): Work<Prepared<Source, Body> | Passing> {
  const reading = yield* context.client.read(input, (ref) => context.conversations.get(ref)?.last?.source);
  if (!('content' in reading)) return reading;

  const { request, conversation } = load(reading, context);
  const decided = yield* decide(asWritten(request, conversation), conversation);
  const changedByClient = { isCut: decision?.action === 'cut', canCut };
  const draft = { ...decided, decision: decision ?? leftUndone(decided), compressedByRule, changedByClient };
  return { reading, conversation, draft, body: context.client.write(reading.source, draft) };
}

/** A cut that was due on a request which has already been sent was not made. */
function leftUndone({ decision, request }: Draft): Decision {
  if (decision.action !== 'cut') return decision;
  return decision.reason === 'cold-cache' && !isMidLoop(request.history)
    ? hold('missed', 'The cache was cold, but the prompt came before a checkpoint was made.')
    : hold('between-turns', 'From inside the client, a checkpoint is made only between turns, as the cache expires.');
}

/** `input` stands for the next request. The checkpoint's files are saved, and nothing else of it is stored. */
export function* runProposal<Input, Source, Body>(
  input: Input,
  { isAsked }: { isAsked: boolean },
  context: Context<Input, Source, Body>,
): Work<Draft | undefined> {
  const reading = yield* context.client.read(input, (ref) => context.conversations.get(ref)?.last?.source);
  if (!('content' in reading)) return undefined;

  const loaded = load(reading, context);
  const { conversation } = loaded;
  // The client reads the checkpoint later, so nothing in it may vouch for the disk as it is now.
  const request: Request = { ...loaded.request, compareWithDisk: undefined };
  if (isAsked) request.policy = { ...request.policy, strategy: 'project' };
  if (!conversation.state.last) {
    conversation.state = { ...conversation.state, last: longAgo(asWritten(request, conversation)) };
    conversation.memory.writeNote(conversation.ref, STATE_NOTE, JSON.stringify(conversation.state));
  }
  const draft = yield* project(yield* decide(asWritten(request, conversation), conversation), conversation);
  yield* saveFiles(draft, conversation);
  return draft;
}

/** A history that Plateau first sees between turns was resumed, and is taken to have left the cache. */
function longAgo({ request, footprint }: Draft): State['last'] {
  const estimate = tokensOf(request.history);
  return {
    model: request.model,
    footprint: { ...footprint, at: 0 },
    imagined: { direct: footprint.tokens, compressed: footprint.tokens },
    layers: { compression: false, lifetime: false, projection: false },
    output: 0,
    sentEstimate: estimate,
    clientEstimate: estimate,
  };
}
