// Tells the service of each call to the model, once it has ended.
import type { Host, On, StepResult } from './host.ts';
import type { Delta, ModEvent } from './protocol.ts';
import { ask, askWithHistory, forgetHistory, inBackground } from './service.ts';
import { messagesOf, standing, whoIs } from './session.ts';

export function countCalls(on: On): void {
  on('turn.step', async function* ($, e, next) {
    const startedAt = Date.now();
    const result = yield* next(e);
    await reportCall($, e.agentId, result, startedAt).catch(() => {});
    return result;
  });
}

async function reportCall(
  $: Host,
  agentId: string | undefined,
  { usage: step, stopReason }: StepResult,
  startedAt: number,
): Promise<void> {
  if (!step) return;
  const who = await whoIs($, agentId);
  if (!standing.isHeard) {
    if (!standing.hasToldOfGuard)
      $.session.waitUntil(inBackground(() => ask($, { type: 'trouble', who, what: 'guarded' })));
    standing.hasToldOfGuard = true;
    return;
  }
  const [all, usage] = [await messagesOf($, agentId), await $.session.usage()];
  // The reply has joined the history by now, and was no part of the request.
  const request = all.slice(
    0,
    all.findLastIndex(({ role }) => role === 'assistant'),
  );
  const event = (history: Delta): ModEvent => ({
    type: 'call',
    who,
    history,
    usage,
    step,
    stopReason,
    ageMs: Date.now() - startedAt,
  });
  const reported = inBackground(async () => {
    const { status } = await askWithHistory($, who, request, event);
    if (!agentId) $.ui.status(status);
    else if (stopReason === 'end_turn') forgetHistory(who);
  });
  $.session.waitUntil(reported);
}
