// Finds a request's conversation, in memory or in storage, and adds what Plateau knows of its caller.
import { inTokensOf } from './sizes.ts';
import { ratesFor } from '../cost/cost-model.ts';
import { anchorAt } from '../history/history.ts';
import type { Reading } from './client.ts';
import type { Context } from './context.ts';
import { type Conversation, openConversation } from './conversation.ts';
import { costModelFor, currencyOf } from './currency.ts';
import { progressOf } from './progress.ts';
import type { Request } from './request.ts';

export function load<Input, Source, Body>(
  reading: Reading<Source>,
  context: Context<Input, Source, Body>,
): { request: Request; conversation: Conversation } {
  const { caller, content, source } = reading;
  const { sessionId, conversationId, model, at } = caller;
  const { conversations, forecaster } = context;
  const ref = { sessionId, conversationId };
  const conversation = conversations.get(ref)?.conversation ?? openConversation(context.memory, ref, content);
  if (content.kind === 'turn') {
    conversations.keep({ conversation, last: { source, bytes: content.bytes, release: reading.hold() } });
    conversation.state = inTokensOf(model, conversation.state, content.history.dialect);
  }

  const { project, state } = conversation;
  const policy = context.policyFor(sessionId, project);
  const currency = currencyOf(caller, policy, state.last?.currency);
  const chosen = context.compactionChosen?.(model, project, policy);
  const request: Request = {
    ...caller,
    ...content,
    project,
    policy,
    windows: context.limits.windowsFor(model, policy.prices, content, state, chosen),
    rates: ratesFor(costModelFor(currency, caller, policy, context), model),
    compactCommand: context.client.compactCommand,
    savedFolder: context.memory.savedFolder(sessionId),
    compareWithDisk: policy.checkDisk && project ? context.diskOf?.(project, policy) : undefined,
    followsKnownCall: conversation.journal.wasForwarded(
      anchorAt(content.history, content.history.rounds.at(-1)?.start),
    ),
    cachedBefore: conversation.journal.cached(),
    isRefused: (change) => context.limits.isRefused(model, change, at),
    forecast(contextTokens) {
      const progress = forecaster && progressOf(request, state, contextTokens);
      return progress && forecaster.callsToCome(progress);
    },
  };
  return { request, conversation };
}
