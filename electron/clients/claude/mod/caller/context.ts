// What the answers to the mod's events share.
import { MAIN_CONVERSATION } from '../../../../../shared/calls.ts';
import type { Draft } from '../../../../core/engine/draft.ts';
import type { InsideClient } from '../../../../core/engine/engine.ts';
import type { ConversationRef } from '../../../../core/engine/memory.ts';
import type { EngineOptions } from '../../../../core/engine/ports.ts';
import type { ModPorts } from '../../../interfaces/mod.ts';
import { accountOfSession } from '../account.ts';
import type { ModCall } from '../client.ts';
import { planIn } from '../meters.ts';
import type { Standpoint, Who } from '../plugin/hooks/protocol.ts';
import type { Conversations, HeldHistory } from './conversations.ts';

export interface CallerContext
  extends Omit<ModPorts, 'engine'>,
    Pick<EngineOptions, 'memory' | 'policyFor' | 'report'> {
  engine: InsideClient<ModCall, Draft>;
  conversations: Conversations;
}

export function refOf({ sessionId, agentId }: Who): ConversationRef {
  return { sessionId, conversationId: agentId ?? MAIN_CONVERSATION };
}

/** The request that this history makes, as the pipeline takes it. */
export function callOf(
  { who, usage, compactsAt }: Standpoint & { who: Who },
  { messages, bytes }: HeldHistory,
  { model, at }: { model: string; at: number },
  { conversations }: CallerContext,
): ModCall {
  const login = planIn(usage) ? 'subscription' : 'api-key';
  const account = login === 'subscription' ? accountOfSession(who.transcriptPath) : undefined;
  return {
    caller: { ...refOf(who), at, agentType: null, model: model.replace(/\[1m\]$/, ''), login, account, via: 'mod' },
    messages,
    bytes,
    folder: who.cwd,
    version: who.version,
    lifetime: conversations.factsOf(who).lifetime ?? usage.promptCache?.ttl ?? '5m',
    window: usage.context.window,
    compactsAt,
  };
}
