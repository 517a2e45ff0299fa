// Finds a request's conversation, in memory or in storage, and adds what Plateau knows of its caller.
import { listPrices, ratesFor } from '../cost/cost-model.ts';
import { windowOf } from '../cost/prices.ts';
import type { Reading } from './client.ts';
import type { Context } from './context.ts';
import { type Conversation, openConversation } from './conversation.ts';
import { progressOf } from './progress.ts';
import type { Request } from './request.ts';

export function load<Call, Source, Body>(
  reading: Reading<Source>,
  context: Context<Call, Source, Body>,
): { request: Request; conversation: Conversation } {
  const { caller, content, source } = reading;
  const { sessionId, conversationId, model, at } = caller;
  const { conversations, forecaster } = context;
  const ref = { sessionId, conversationId };
  const conversation = conversations.get(ref)?.conversation ?? openConversation(context.memory, ref, content);
  if (content.kind === 'turn')
    conversations.keep({ conversation, last: { source, bytes: content.bytes, release: reading.hold() } });

  const { project } = conversation;
  const policy = context.policyFor(sessionId, project);
  const api = windowOf(model);
  const request: Request = {
    ...caller,
    ...content,
    project,
    policy,
    windows: { api, compactsAt: content.compactsAt(api) },
    rates: ratesFor(listPrices(policy.prices), model),
    compactCommand: context.client.compactCommand,
    changedOnDisk: policy.checkDisk ? context.changedOnDisk : undefined,
    isRefused: (change) => context.refusals.has(model, change, at),
    forecast(contextTokens) {
      const progress = forecaster && progressOf(request, contextTokens);
      return progress && forecaster.callsToCome(progress);
    },
  };
  return { request, conversation };
}
