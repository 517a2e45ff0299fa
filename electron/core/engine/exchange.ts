// One planned request on its way upstream, and what follows from its reply.
import { type CallRecord, type Incident, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { compresses, projects } from '../../../shared/strategies.ts';
import { NO_USAGE, promptTokens } from '../../../shared/usage.ts';
import type { ParsedRequest } from '../../clients/claude/wire/request.ts';
import type { Work } from '../work.ts';
import { hold } from '../strategy/decide.ts';
import type { Account, Conversation } from './conversation.ts';
import { storeInspection } from './inspection.ts';
import { markerChanges } from './markers.ts';
import { writeRequest } from './outgoing.ts';
import type { Change, Plan } from './plan.ts';
import type { EngineOptions, Exchange, ReplySummary } from './ports.ts';
import { progressIn } from './progress.ts';
import type { Refusals } from './refusals.ts';
import type { Shadow } from './shadow.ts';

/** What is known of a call before its reply. */
export type Heading = Pick<
  CallRecord,
  | 'at'
  | 'sessionId'
  | 'conversationId'
  | 'agentType'
  | 'kind'
  | 'project'
  | 'firstPrompt'
  | 'model'
  | 'login'
  | 'strategy'
  | 'level'
  | 'decision'
>;

export interface Surroundings extends EngineOptions {
  refusals: Refusals;
  /** Runs work whose failure must cost neither the turn nor the ledger's row. */
  guarded<T>(at: number, sessionId: string | null, work: () => T): T | undefined;
  guardedWork<T>(at: number, sessionId: string | null, work: Work<T>): Work<T | undefined>;
}

export function rowOf(heading: Heading, reply: ReplySummary, account?: Account): CallRecord {
  const { status, extraUsage, priceFactor } = reply;
  const usage = reply.usage ?? NO_USAGE;
  const tokens = promptTokens(usage);
  const asSent: Account = {
    estimates: { direct: usage, compressed: usage, cached: usage },
    contextTokens: tokens,
    baselineContextTokens: tokens,
    compressedByRule: {},
    refetch: false,
    cacheMiss: false,
  };
  return { ...heading, status, usage, extraUsage, priceFactor, ...(account ?? asSent) };
}

function bodyOf(parsed: ParsedRequest, { request, layout, footprint, startsWith }: Plan): Buffer[] | undefined {
  const { history, lifetime, policy } = request;
  const keepsHead =
    history.rounds.length > 0 &&
    (projects(policy.strategy) || footprint.reach === 'head') &&
    policy.strategy !== 'constant';
  const prefixes = keepsHead ? [layout.stableMessages, startsWith.messages] : [];
  const markers =
    lifetime && compresses(policy.strategy)
      ? markerChanges(parsed, history, layout, { prefixes, lifetime, reach: footprint.reach })
      : [];
  return writeRequest(parsed, history, layout, markers);
}

const REFUSED: Record<Change | 'restore', string> = {
  'cut-mid-loop':
    'The API refused a checkpoint inside a tool loop and accepted the request without it. For a week Plateau will cut only at your prompts on this model.',
  'cut-at-prompt':
    'The API refused a checkpoint at a new prompt and accepted the request without it. For a week Plateau will make no such cuts on this model.',
  lifetime:
    "The API refused the one-hour cache and accepted the request without it. For a week Plateau will leave this model's cache lifetime alone.",
  restore:
    'The API would not take the full history, so this session stays projected. Use /compact to start from a summary.',
};

export interface Trip {
  parsed: ParsedRequest;
  plan: Plan;
  heading: Heading;
  conversation: Conversation;
  shadow: Shadow | undefined;
  /** False for `count_tokens`, which is free. */
  billed: boolean;
}

export class PlannedExchange implements Exchange {
  body: readonly Buffer[] | undefined;
  canFallBack: boolean;
  readonly #trip: Trip;
  readonly #around: Surroundings;
  #plan: Plan;
  /** To blame if the request is accepted without it. */
  #suspect: Change | 'restore' | undefined;

  constructor(trip: Trip, around: Surroundings) {
    this.#trip = trip;
    this.#around = around;
    this.#plan = trip.plan;
    this.body = bodyOf(trip.parsed, trip.plan);
    this.canFallBack = trip.conversation.untried(trip.plan) !== undefined;
  }

  #guarded<T>(work: () => T): T | undefined {
    return this.#around.guarded(this.#trip.heading.at, this.#trip.heading.sessionId, work);
  }

  fallBack(errorMessage: string): void {
    this.canFallBack = false;
    const { conversation, parsed } = this.#trip;
    const refused = this.#plan;
    const { checkpoint } = refused.layout;
    const isNew = conversation.untried(refused) === 'checkpoint';
    // The form before a cut is longer still, and the client's own remedy, compaction, needs the shorter one.
    if (isNew && checkpoint?.head && errorMessage.includes('prompt is too long')) return;
    if (!isNew || /\bttl\b/.test(errorMessage)) this.#suspect = 'lifetime';
    else if (checkpoint?.head) this.#suspect = checkpoint.midLoop ? 'cut-mid-loop' : 'cut-at-prompt';
    else this.#suspect = 'restore';

    if (isNew) this.#guarded(() => conversation.revoke(refused));
    this.#guarded(() => {
      const decision = hold('refused', 'The API refused the new form, so the request went again in the one before.');
      this.#plan = { ...conversation.unchanged(refused.request, decision), compressedByRule: refused.compressedByRule };
      this.body = bodyOf(parsed, this.#plan);
    });
  }

  *sent(): Work<void> {
    const { conversation, heading } = this.#trip;
    const { cut } = this.#plan;
    if (cut) this.#guarded(() => storeInspection(this.#around.memory, conversation.ref, this.#plan, cut));
    yield* this.#around.guardedWork(heading.at, heading.sessionId, conversation.lookAhead(this.#plan));
  }

  finish(reply: ReplySummary): void {
    const { conversation, shadow, heading, billed } = this.#trip;
    if (!billed) return;
    const plan = this.#plan;
    const { usage } = reply;
    const answered = reply.status >= 200 && reply.status < 300;
    const account =
      usage && promptTokens(usage) > 0 ? this.#guarded(() => conversation.settle(plan, usage)) : undefined;
    if (answered) this.#guarded(() => conversation.store(plan, reply.signatures));
    if (account && usage && shadow)
      account.estimates.auto = this.#guarded(() => shadow.wouldHaveUsed(plan.request, usage));
    this.#guarded(() => this.#around.record(rowOf({ ...heading, decision: plan.decision }, reply, account)));
    this.#guarded(() => (answered ? this.#blame() : this.#explain(reply)));
    if (account) this.#guarded(() => this.#tellForecaster(account, reply));
  }

  #report(kind: Incident['kind'], message: string): void {
    this.#around.report({ at: this.#trip.heading.at, sessionId: this.#trip.heading.sessionId, kind, message });
  }

  #blame(): void {
    if (!this.#suspect) return;
    this.#report('checkpoint-refused', REFUSED[this.#suspect]);
    if (this.#suspect === 'restore') this.#trip.conversation.giveUpRestoring();
    else this.#around.refusals.add(this.#trip.heading.model, this.#suspect, this.#trip.heading.at);
  }

  /** The client meets this error by itself after it compacts, which is no news to report. */
  #explain({ errorMessage }: ReplySummary): void {
    if (!errorMessage?.includes('bound to a different conversation')) return;
    if (!this.#plan.layout.checkpoint && !this.#trip.conversation.sendsUnknownThinking(this.#plan)) return;
    this.#report(
      'thinking-refused',
      "The API refused this session's earlier thinking, as happens when Plateau's record of a session is gone. Claude Code drops that thinking and carries on.",
    );
  }

  #tellForecaster({ baselineContextTokens }: Account, { stopReason }: ReplySummary): void {
    const { sessionId, conversationId, kind, project, model, at } = this.#trip.heading;
    const { forecaster } = this.#around;
    const progress =
      forecaster && kind === 'turn' && conversationId === MAIN_CONVERSATION && progressIn(this.#plan.request.history);
    if (progress)
      forecaster.observe(
        { ...progress, sessionId, project, model, at, contextTokens: baselineContextTokens },
        stopReason === 'end_turn',
      );
  }
}
