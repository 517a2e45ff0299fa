// What the stages of one engine share.
import type { Client } from './client.ts';
import { ConversationCache } from './conversation-cache.ts';
import { Limits } from './limits.ts';
import type { EngineOptions } from './ports.ts';

export interface Context<Input, Source, Body> extends EngineOptions {
  client: Client<Input, Source, Body>;
  conversations: ConversationCache<Source>;
  limits: Limits;
}

export function createContext<Input, Source, Body>(
  client: Client<Input, Source, Body>,
  options: EngineOptions,
): Context<Input, Source, Body> {
  return { ...options, client, conversations: new ConversationCache(), limits: new Limits(options.memory) };
}
