// What the stages of one engine share.
import type { Client } from './client.ts';
import { ConversationCache } from './conversation-cache.ts';
import { Limits } from './limits.ts';
import type { EngineOptions } from './ports.ts';
import { Refusals } from './refusals.ts';

export interface Context<Call, Source, Body> extends EngineOptions {
  client: Client<Call, Source, Body>;
  conversations: ConversationCache<Source>;
  refusals: Refusals;
  limits: Limits;
}

export function createContext<Call, Source, Body>(
  client: Client<Call, Source, Body>,
  options: EngineOptions,
): Context<Call, Source, Body> {
  return {
    ...options,
    client,
    conversations: new ConversationCache(),
    refusals: new Refusals(options.memory),
    limits: new Limits(options.memory),
  };
}
