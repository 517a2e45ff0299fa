// Tells the service of each call to the model, once it has ended.
import type { ApiMessage, Host, On, StepEvent, StepResult } from './host.ts';
import type { Delta, ModEvent, StepUsage } from './protocol.ts';
import { askWithHistory, forgetHistory, inBackground } from './service.ts';
import { lastStep, learnCompactionSize, messagesOf, standpointOf, whoIs } from './session.ts';
import { standing } from './standing.ts';
import { showSavings } from './status.ts';

type Billed = { step: StepUsage } & (
  | { type: 'call'; stopReason: string | null }
  | { type: 'summary'; trigger: string }
);

export function countCalls(on: On): void {
  on('turn.step', async function* ($, e, next) {
    const startedAt = Date.now();
    if (!e.agentId) Object.assign(lastStep, { startedAt, model: e.model });
    if (!e.agentId && e.index === 0 && standing.isHeard) void inBackground(() => learnCompactionSize($));
    const result = yield* next(e);
    await reportStep($, e, result, startedAt).catch(() => {});
    return result;
  });
  on('turn.complete', {}, (_$, e, next) => {
    if (e.agentId) void inBackground(() => Promise.resolve(forgetHistory(e.agentId)));
    return next(e);
  });
  on('session.compact', {}, async ($, e, next) => {
    if (!standing.isHeard) return next(e);
    const [startedAt, request, model] = [Date.now(), await messagesOf($, e.agentId), await $.session.model()];
    const result = await next(e);
    const { usage } = result;
    if (usage)
      await report(
        $,
        e.agentId,
        request,
        { type: 'summary', trigger: e.trigger, step: { ...usage, model } },
        startedAt,
      ).catch(() => {});
    return result;
  });
}

async function reportStep(
  $: Host,
  { agentId }: StepEvent,
  { usage: step, stopReason }: StepResult,
  startedAt: number,
): Promise<void> {
  if (!step || !standing.isHeard) return;
  const all = await messagesOf($, agentId);
  // The reply has joined the history by now, and was no part of the request.
  const request = all.slice(
    0,
    all.findLastIndex(({ role }) => role === 'assistant'),
  );
  await report($, agentId, request, { type: 'call', step, stopReason }, startedAt);
}

async function report(
  $: Host,
  agentId: string | undefined,
  request: ApiMessage[],
  billed: Billed,
  startedAt: number,
): Promise<void> {
  const [who, standpoint] = [await whoIs($, agentId), await standpointOf($, agentId)];
  const event = (history: Delta): ModEvent => ({
    ...billed,
    ...standpoint,
    who,
    history,
    ageMs: Date.now() - startedAt,
  });
  const reported = inBackground(async () => {
    const answer = await askWithHistory($, who, request, event);
    if (who.sessionId === (await $.session.id())) showSavings($, answer);
  });
  $.session.waitUntil(reported);
}
