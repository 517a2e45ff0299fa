// A request's whole path. Each step is a file of that name, and `settle.ts` takes the reply.
import type { Work } from '../work.ts';
import type { Passing, Reading } from './client.ts';
import { commit } from './commit.ts';
import { compress, unchanged } from './compress.ts';
import type { Context } from './context.ts';
import { type Conversation, hidesCalls } from './conversation.ts';
import { decide } from './decide.ts';
import { FAULT } from './faults.ts';
import { load } from './load.ts';
import type { Draft } from './draft.ts';
import { project, restored } from './project.ts';
import { followsConversation } from './request.ts';

export interface Prepared<Source, Body> {
  reading: Reading<Source>;
  conversation: Conversation;
  draft: Draft;
  body: Body | undefined;
}

export function* runPipeline<Input, Source, Body>(
  call: Input,
  context: Context<Input, Source, Body>,
): Work<Prepared<Source, Body> | Passing> {
  const { client, conversations } = context;
  const reading = yield* client.read(call, (ref) => conversations.get(ref)?.last?.source);
  if (!('content' in reading)) return reading;

  const { request, conversation } = load(reading, context);
  const compressed = compress(request, conversation);
  const decided = yield* decide(compressed, conversation);
  const draft = yield* project(decided, conversation);
  yield* commit(draft, conversation);
  return { reading, conversation, draft, body: client.write(reading.source, draft) };
}

/** After a fault: the same path with nothing new decided, so that the request keeps the form it had. */
export function* runUnchanged<Input, Source, Body>(
  call: Input,
  context: Context<Input, Source, Body>,
): Work<Prepared<Source, Body> | Passing> {
  const reading = yield* context.client.read(call, () => undefined);
  if (!('content' in reading)) return reading;

  const { request, conversation } = load(reading, context);
  let draft = unchanged(request, conversation, FAULT);
  // The safety check has to see every call, fault or no fault. The full history shows them, and needs no saved file.
  if (!followsConversation(request) && hidesCalls(request, draft.layout.checkpoint)) {
    draft = restored(draft, conversation);
    for (const fact of draft.facts) conversation.journal.note(fact);
  }
  return { reading, conversation, draft, body: context.client.write(reading.source, draft) };
}
