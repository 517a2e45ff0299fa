// One request on its way upstream, and the effects of its reply.
import { type Incident, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Currency } from '../../../shared/plan.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { digestOf } from '../history/history.ts';
import { isThinking } from '../history/wire.ts';
import type { Work } from '../work.ts';
import type { Passing } from './client.ts';
import type { Context } from './context.ts';
import { type Conversation, firstPromptOf } from './conversation.ts';
import { currencyOf, currencyShownBy } from './currency.ts';
import { describeRefusal, failuresAfter, mayBeRefusal, type Retry, retriesOf, type Suspect } from './fall-back.ts';
import { type Guard, guardFor } from './faults.ts';
import { storeSizes } from './inspection.ts';
import { trialStepOf } from './trial.ts';
import { type AsAuto, settleAsAuto } from './observe.ts';
import type { Prepared } from './pipeline.ts';
import { cacheEntryOf, type Draft } from './draft.ts';
import { quoteAfter } from './quote.ts';
import { addedByLeaving } from '../cost/next-call.ts';
import type { EngineOptions, Exchange, ReplySummary } from './ports.ts';
import { progressOf } from './progress.ts';
import { refetchesOf } from './refetches.ts';
import { type CallFigures, type Circumstances, rowOf, settle } from './settle.ts';
import { keepsLosingCheckpoints, STATE_NOTE } from './state.ts';

const LOST =
  "This session's earlier messages keep changing between calls, so its checkpoints are lost and cost more than they save. Plateau has stopped making them here. A hook or another proxy that rewrites history can cause this.";

export function passingExchange(
  { caller, decision, refusal }: Passing,
  about: Pick<Circumstances, 'kind' | 'project' | 'firstPrompt'>,
  options: EngineOptions,
): Exchange<never> {
  return {
    body: undefined,
    refusal,
    mayFallBack: () => false,
    fallBack: () => false,
    *sent() {},
    finish(reply) {
      guardFor(caller, options).run(() => {
        const policy = options.policyFor(caller.sessionId, about.project);
        const currency = currencyOf(caller, policy, currencyShownBy(reply));
        const { strategy, level } = policy;
        const row = rowOf(caller, { ...about, strategy, level, currency, decision }, reply);
        options.record(row, { ...reply.plan, account: caller.account });
      });
    },
  };
}

export class DraftExchange<Input, Source, Body> implements Exchange<Body> {
  body: Body | undefined;
  readonly #source: Source;
  readonly #conversation: Conversation;
  readonly #asAuto: AsAuto | undefined;
  readonly #context: Context<Input, Source, Body>;
  readonly #guard: Guard;
  #draft: Draft;
  /** To blame if the request is accepted without it. */
  #suspect: Suspect | undefined;
  /** Those not yet tried, once the first form has been refused. */
  #retries: Retry[] | undefined;

  constructor(prepared: Prepared<Source, Body>, asAuto: AsAuto | undefined, context: Context<Input, Source, Body>) {
    this.body = prepared.body;
    this.#source = prepared.reading.source;
    this.#conversation = prepared.conversation;
    this.#asAuto = asAuto;
    this.#context = context;
    this.#guard = guardFor(prepared.draft.request, context);
    this.#draft = prepared.draft;
    this.#showInInspector();
  }

  #showInInspector(): void {
    const last = this.#context.conversations.get(this.#conversation.ref)?.last;
    if (last && last.source === this.#source && this.#draft.request.kind === 'turn') last.draft = this.#draft;
  }

  #storeSizes(): void {
    const { memory, ref } = this.#conversation;
    // A session that has been deleted meanwhile must not get content back.
    if (this.#context.conversations.get(ref)?.conversation !== this.#conversation) return;
    const preamble = this.#context.client.preambleOf?.(this.#source) ?? [];
    this.#guard.run(() => storeSizes(memory, ref, { draft: this.#draft, preamble }));
  }

  mayFallBack(status: number): boolean {
    if (this.#retries) return this.#retries.length > 0 && mayBeRefusal(status, this.#draft, this.#conversation);
    const { layout, footprint } = this.#draft;
    const isChanged = layout.checkpoint !== undefined || footprint.extension !== 'none';
    return isChanged && mayBeRefusal(status, this.#draft, this.#conversation);
  }

  fallBack(errorMessage: string): boolean {
    const { client } = this.#context;
    const tried = this.#guard.run(() => {
      this.#learnWindow(errorMessage);
      this.#retries ??= retriesOf(this.#draft, this.#conversation, client.complaintIn(errorMessage));
      const retry = this.#retries.shift();
      if (!retry) return false;
      this.body = client.write(this.#source, retry.draft);
      [this.#draft, this.#suspect] = [retry.draft, retry.suspect];
      this.#showInInspector();
      return true;
    });
    return tried ?? false;
  }

  *sent(): Work<void> {
    if (!this.#draft.isCut || !this.#context.isLive) return;
    yield;
    this.#storeSizes();
  }

  finish(reply: ReplySummary): void {
    const { request, decision } = this.#draft;
    const { kind, project, policy } = request;
    const { usage } = reply;
    const guard = this.#guard;
    const answered = reply.status >= 200 && reply.status < 300 && reply.ending !== 'no-message';
    const conversation = this.#conversation;
    if (kind === 'turn') conversation.failures = failuresAfter(reply.status, this.#draft, conversation);
    if (kind === 'compaction') guard.run(() => this.#context.limits.learnCompaction(request, conversation.state));
    if (answered && this.#suspect)
      guard.run(() => this.#draft.facts.forEach((fact) => conversation.journal.note(fact)));
    const shown = currencyShownBy(reply);
    const settled = usage && promptTokens(usage) > 0 ? guard.run(() => this.#settle(usage, shown)) : undefined;
    if (answered) guard.run(() => this.#remember(reply));
    const firstPrompt = conversation.firstPrompt ?? firstPromptOf(request.history);
    const currency = currencyOf(request, policy, shown);
    const isFinished = reply.stopReason === 'end_turn';
    if (settled && usage && kind === 'turn')
      conversation.answer = { ...reply, output: usage.output, isFinished, currency };
    const figures = settled && (guard.run(() => this.#withQuote(settled)) ?? settled);
    const { strategy, level } = policy;
    const circumstances = { kind, project, firstPrompt, strategy, level, currency, decision };
    const metered = { ...reply.plan, account: request.account };
    guard.run(() => this.#context.record(rowOf(request, circumstances, reply, figures), metered));
    if (answered) guard.run(() => this.#blame());
    guard.run(() => this.#explain(reply));
    if (!figures || !usage || kind !== 'turn') return;
    guard.run(() => this.#tellForecaster(figures, isFinished));
    guard.run(() => this.#tellTrial(usage, isFinished));
    if (isFinished && this.#context.isLive) this.#storeSizes();
  }

  #learnWindow(errorMessage: string): void {
    const { client, limits } = this.#context;
    limits.learnWindow(this.#draft.request, { maximum: client.windowIn?.(errorMessage) });
  }

  #settle(usage: Usage, currency: Currency | undefined): CallFigures {
    const [draft, conversation, asAuto] = [this.#draft, this.#conversation, this.#asAuto];
    const { state, figures } = settle(conversation.state, draft, { usage, currency }, refetchesOf(draft, conversation));
    if (keepsLosingCheckpoints(state) && !keepsLosingCheckpoints(conversation.state))
      this.#report('checkpoint-lost', LOST);
    conversation.state = state;
    this.#guard.run(() => this.#context.limits.learnWindow(draft.request, { accepted: promptTokens(usage) }));
    if (!asAuto) return figures;
    const auto = this.#guard.run(() => settleAsAuto(asAuto, usage));
    return { ...figures, estimates: { ...figures.estimates, auto } };
  }

  /** A side question keeps the cache warm, so the last turn is quoted again. A compaction leaves nothing to quote. */
  #withQuote(figures: CallFigures): CallFigures {
    const conversation = this.#conversation;
    const { kind, conversationId } = this.#draft.request;
    const last = kind === 'turn' ? this.#draft : this.#context.conversations.get(conversation.ref)?.last?.draft;
    if (kind === 'compaction') conversation.answer = undefined;
    const { answer } = conversation;
    const quote = this.#context.isLive && last && answer && quoteAfter(last, answer, conversation);
    if (!quote) return figures;
    const restore = kind === 'turn' && last.layout.checkpoint?.head ? addedByLeaving(quote) : undefined;
    const hasEnded = answer.isFinished && conversationId !== MAIN_CONVERSATION;
    return { ...figures, estimates: { ...figures.estimates, restore }, quote: hasEnded ? undefined : quote };
  }

  /** Under which form the reply's thinking was produced, what the cache now holds, and the running figures. */
  #remember({ signatures, usage }: ReplySummary): void {
    const { request, layout, footprint } = this.#draft;
    const { journal, memory, ref, state } = this.#conversation;
    const cached = usage ? cacheEntryOf(this.#draft, usage) : undefined;
    const data = { form: layout.form, signatures: signatures.map(digestOf), cached };
    if (request.kind === 'turn') journal.note({ kind: 'reply', anchor: footprint.anchor, data });
    memory.writeNote(ref, STATE_NOTE, JSON.stringify(state));
  }

  #report(kind: Incident['kind'], message: string): void {
    const { at, sessionId } = this.#draft.request;
    this.#context.report({ at, sessionId, kind, message });
  }

  #blame(): void {
    if (!this.#suspect) return;
    const { model, at, compactCommand } = this.#draft.request;
    this.#report('checkpoint-refused', describeRefusal(this.#suspect, compactCommand));
    if (this.#suspect !== 'restore') this.#context.limits.learnRefusal(model, this.#suspect, at);
    else this.#conversation.state = { ...this.#conversation.state, restoreRefused: true };
  }

  /** The client meets this error by itself after it compacts, which is no news to report. */
  #explain({ errorMessage, droppedThinking }: ReplySummary): void {
    const { client } = this.#context;
    this.#learnWindow(errorMessage ?? '');
    if (!droppedThinking && client.complaintIn(errorMessage ?? '') !== 'thinking') return;
    const { checkpoint, tail } = this.#draft.layout;
    const entries = tail.flatMap(({ blocks }) => blocks.map(({ entry }) => entry));
    const isUnknown = entries.some((each) => isThinking(each.block) && !this.#conversation.journal.knowsThinking(each));
    if (!checkpoint && !isUnknown) return;
    this.#report(
      'thinking-refused',
      `The API refused this session's earlier thinking, as happens when Plateau's record of a session is gone. ${this.#draft.request.history.dialect.name} carries on without that thinking.`,
    );
  }

  #tellForecaster({ baselineContextTokens }: CallFigures, isFinished: boolean): void {
    const { forecaster } = this.#context;
    const progress = forecaster && progressOf(this.#draft.request, this.#draft.state, baselineContextTokens);
    if (progress) forecaster.observe(progress, isFinished);
  }

  #tellTrial(usage: Usage, isFinished: boolean): void {
    const step = trialStepOf(this.#draft, usage, isFinished);
    if (step) this.#context.recordTrial?.(step);
  }
}
