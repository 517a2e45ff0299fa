// Under `observe`: the same conversation as `auto` would have sent it, billed by the model of the cache.
import { addUsage, NO_USAGE, type Usage } from '../../../shared/usage.ts';
import type { Work } from '../work.ts';
import { PLAIN_CLIENT } from './client.ts';
import { createContext } from './context.ts';
import type { Conversation } from './conversation.ts';
import { refetchUsage } from '../strategy/compare.ts';
import { type Prepared, runPipeline } from './pipeline.ts';
import { type Draft, expectedUsageOf } from './draft.ts';
import type { EngineOptions } from './ports.ts';
import { refetchesOf } from './refetches.ts';
import { settle } from './settle.ts';
import { createVolatileMemory } from './volatile-memory.ts';

export type AsAuto = Pick<Prepared<undefined, Draft>, 'draft' | 'conversation'>;

const contextOf = (options: EngineOptions) =>
  createContext(PLAIN_CLIENT, {
    ...options,
    memory: createVolatileMemory(),
    diskOf: undefined,
    policyFor: (...session) => ({ ...options.policyFor(...session), strategy: 'auto' }),
  });

/** Each lasts as long as the real conversation is held. */
const contexts = new WeakMap<Conversation, ReturnType<typeof contextOf>>();

/** It runs before the request leaves, where work can pause for other streams; a reply's end cannot wait. */
export function* draftAsAuto<Source, Body>(
  { reading, conversation }: Prepared<Source, Body>,
  options: EngineOptions,
): Work<AsAuto | undefined> {
  const context = contexts.get(conversation) ?? contextOf(options);
  contexts.set(conversation, context);
  const prepared = yield* runPipeline(reading, context);
  return 'draft' in prepared ? prepared : undefined;
}

/** The real usage, moved by as much as the model says that `auto` would have moved it. */
export function settleAsAuto({ draft, conversation }: AsAuto, real: Usage): Usage {
  const usage = expectedUsageOf(draft, real.output);
  const refetches = draft.isCut
    ? refetchUsage(draft.footprint, draft.weighed?.prospect.recentTokensLost ?? 0)
    : NO_USAGE;
  const { state, figures } = settle(conversation.state, draft, { usage }, refetchesOf(draft, conversation));
  conversation.state = state;
  const moved = addUsage(real, addUsage(usage, refetches));
  for (const kind of Object.keys(moved) as (keyof Usage)[]) moved[kind] -= figures.estimates.direct[kind];
  return moved;
}
