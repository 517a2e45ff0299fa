// One request on its way upstream, and the effects of its reply.
import type { Incident } from '../../../shared/calls.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { digestOf } from '../history/history.ts';
import { isThinking } from '../history/wire.ts';
import { hold } from '../strategy/decide.ts';
import type { Work } from '../work.ts';
import type { Passing } from './client.ts';
import { unchanged } from './compress.ts';
import type { Context } from './context.ts';
import { type Conversation, firstPromptOf } from './conversation.ts';
import { describeRefusal, type Suspect, suspectIn, untriedIn } from './fall-back.ts';
import { type Guard, guardFor } from './faults.ts';
import { storeInspection } from './inspection.ts';
import { type AsAuto, settleAsAuto } from './observe.ts';
import type { Prepared } from './pipeline.ts';
import type { Plan } from './plan.ts';
import type { EngineOptions, Exchange, ReplySummary } from './ports.ts';
import { progressOf } from './progress.ts';
import { catchUp, refetchesOf } from './refetches.ts';
import { type Account, type Circumstances, rowOf, settle } from './settle.ts';
import { STATE_NOTE } from './state.ts';

const REFUSED = hold('refused', 'The API refused the new form, so the request went again in the one before.');

export function passingExchange(
  { caller, decision, refusal }: Passing,
  about: Pick<Circumstances, 'kind' | 'project' | 'firstPrompt'>,
  options: EngineOptions,
): Exchange<never> {
  return {
    body: undefined,
    refusal,
    canFallBack: false,
    fallBack: () => false,
    *sent() {},
    finish(reply) {
      guardFor(caller, options).run(() => {
        const { strategy, level } = options.policyFor(caller.sessionId, about.project);
        options.record(rowOf(caller, { ...about, strategy, level, decision }, reply));
      });
    },
  };
}

export class PlannedExchange<Call, Source, Body> implements Exchange<Body> {
  body: Body | undefined;
  canFallBack: boolean;
  readonly #source: Source;
  readonly #conversation: Conversation;
  readonly #asAuto: AsAuto | undefined;
  readonly #context: Context<Call, Source, Body>;
  readonly #guard: Guard;
  #plan: Plan;
  /** To blame if the request is accepted without it. */
  #suspect: Suspect | undefined;

  constructor(prepared: Prepared<Source, Body>, asAuto: AsAuto | undefined, context: Context<Call, Source, Body>) {
    this.body = prepared.body;
    this.canFallBack = untriedIn(prepared.plan, prepared.conversation) !== undefined;
    this.#source = prepared.reading.source;
    this.#conversation = prepared.conversation;
    this.#asAuto = asAuto;
    this.#context = context;
    this.#guard = guardFor(prepared.plan.request, context);
    this.#plan = prepared.plan;
  }

  fallBack(errorMessage: string): boolean {
    this.canFallBack = false;
    const [refused, conversation, { client }] = [this.#plan, this.#conversation, this.#context];
    const { checkpoint } = refused.layout;
    const isNew = untriedIn(refused, conversation) === 'checkpoint';
    this.#suspect = suspectIn(refused, isNew, client.complaintIn(errorMessage));
    if (!this.#suspect) return false;
    if (isNew && checkpoint) {
      const { anchor, id } = checkpoint;
      this.#guard.run(() => conversation.journal.note({ kind: 'revoked', anchor, data: { id } }));
    }
    this.#guard.run(() => {
      this.#plan = { ...unchanged(refused.request, conversation, REFUSED), compressedByRule: refused.compressedByRule };
      this.body = client.write(this.#source, this.#plan);
    });
    return true;
  }

  *sent(): Work<void> {
    const [plan, conversation] = [this.#plan, this.#conversation];
    const { cut } = plan;
    if (cut) this.#guard.run(() => storeInspection(conversation.memory, conversation.ref, plan, cut));
    yield* this.#guard.runWork(catchUp(plan, conversation));
  }

  finish(reply: ReplySummary): void {
    const { request, decision } = this.#plan;
    const { kind, project, policy } = request;
    const { usage } = reply;
    const guard = this.#guard;
    const answered = reply.status >= 200 && reply.status < 300;
    const account = usage && promptTokens(usage) > 0 ? guard.run(() => this.#settle(usage)) : undefined;
    if (answered) guard.run(() => this.#remember(reply.signatures));
    const firstPrompt = this.#conversation.firstPrompt ?? firstPromptOf(request.history);
    const circumstances = { kind, project, firstPrompt, strategy: policy.strategy, level: policy.level, decision };
    guard.run(() => this.#context.record(rowOf(request, circumstances, reply, account)));
    guard.run(() => (answered ? this.#blame() : this.#explain(reply)));
    if (account) guard.run(() => this.#tellForecaster(account, reply));
  }

  #settle(usage: Usage): Account {
    const [plan, conversation, asAuto] = [this.#plan, this.#conversation, this.#asAuto];
    const { state, account } = settle(conversation.state, plan, usage, refetchesOf(plan, conversation));
    conversation.state = state;
    if (!asAuto) return account;
    const auto = this.#guard.run(() => settleAsAuto(asAuto, usage));
    return { ...account, estimates: { ...account.estimates, auto } };
  }

  /** Under which form the reply's thinking was produced, and the running figures. */
  #remember(signatures: readonly string[]): void {
    const { request, layout, footprint } = this.#plan;
    const { journal, memory, ref, state } = this.#conversation;
    const data = { form: layout.form, signatures: signatures.map(digestOf) };
    if (request.kind === 'turn') journal.note({ kind: 'reply', anchor: footprint.anchor, data });
    memory.writeNote(ref, STATE_NOTE, JSON.stringify(state));
  }

  #report(kind: Incident['kind'], message: string): void {
    const { at, sessionId } = this.#plan.request;
    this.#context.report({ at, sessionId, kind, message });
  }

  #blame(): void {
    if (!this.#suspect) return;
    const { model, at, compactCommand } = this.#plan.request;
    this.#report('checkpoint-refused', describeRefusal(this.#suspect, compactCommand));
    if (this.#suspect !== 'restore') this.#context.refusals.add(model, this.#suspect, at);
    else this.#conversation.state = { ...this.#conversation.state, restoreRefused: true };
  }

  /** The client meets this error by itself after it compacts, which is no news to report. */
  #explain({ errorMessage }: ReplySummary): void {
    const { client } = this.#context;
    if (client.complaintIn(errorMessage ?? '') !== 'thinking') return;
    const { checkpoint, tail } = this.#plan.layout;
    const entries = tail.flatMap(({ blocks }) => blocks.map(({ entry }) => entry));
    const isUnknown = entries.some((each) => isThinking(each.block) && !this.#conversation.journal.knowsThinking(each));
    if (!checkpoint && !isUnknown) return;
    this.#report(
      'thinking-refused',
      `The API refused this session's earlier thinking, as happens when Plateau's record of a session is gone. ${this.#plan.request.history.dialect.name} drops that thinking and carries on.`,
    );
  }

  #tellForecaster({ baselineContextTokens }: Account, { stopReason }: ReplySummary): void {
    const { forecaster } = this.#context;
    const { request } = this.#plan;
    const progress = forecaster && request.kind === 'turn' && progressOf(request, baselineContextTokens);
    if (progress) forecaster.observe(progress, stopReason === 'end_turn');
  }
}
