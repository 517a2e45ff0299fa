// What the engine takes from the rest of the service, and what it gives back.
import type { CallRecord, Incident } from '../../../shared/calls.ts';
import type { Inspection, ItemText } from '../../../shared/inspection.ts';
import type { Currency, KnownPlan } from '../../../shared/plan.ts';
import type { Usage } from '../../../shared/usage.ts';
import type { MeterReport } from '../cost/meter-report.ts';
import type { Work } from '../work.ts';
import type { Policy } from '../strategy/policy.ts';
import type { ConversationMemory } from './memory.ts';
import type { Caller } from './request.ts';
import type { CompareWithDisk } from '../projection/world.ts';

/** What the proxy read off a reply as it passed, complete or not. */
export interface ReplySummary {
  /** 0 where no reply came. */
  status: number;
  /** Of the message itself. Null where the reply reported none. */
  usage: Usage | null;
  extraUsage: CallRecord['extraUsage'];
  priceFactor: number;
  webSearches?: number;
  /** Set where the reply carried a plan's meters. */
  plan?: MeterReport;
  /** Each thinking block's `signature`, and each redacted one's `data`. */
  signatures: string[];
  /** The API discarded earlier thinking that did not match what came before it, and answered all the same. */
  droppedThinking?: boolean;
  stopReason: string | null;
  errorMessage: string | null;
  ending?: CallRecord['ending'];
}

/** What a quote needs to know of the reply to a conversation's last turn. */
export interface Answer extends Pick<ReplySummary, 'signatures' | 'priceFactor'> {
  output: number;
  /** The agent handed the turn back to the user. */
  isFinished: boolean;
  currency: Currency;
}

/** One request and its reply. No method throws. */
export interface Exchange<Body> {
  /** Undefined to send what the client wrote. */
  readonly body: Body | undefined;
  /** Set for a body past one of the engine's limits: answer 400 with these words, and send nothing. */
  readonly refusal?: string;
  /** Whether a reply of this status may be the fault of Plateau's form: if so, hold it back and call `fallBack`. */
  mayFallBack(status: number): boolean;
  /** Sets `body` to an earlier form, to be sent in place of the refused one. False where that would not help. */
  fallBack(errorMessage: string): boolean;
  /** Call once the request has been written upstream: work that can wait is done here. */
  sent(): Work<void>;
  /** Call once for a billed call, however the reply ended, and before the client sees its last byte. */
  finish(reply: ReplySummary): void;
}

export interface Engine<Input = never, Body = unknown> {
  /**
   * Never throws: a body that it cannot use, or a fault of its own, gives an exchange with the client's bytes.
   * Prepare one session's calls one at a time.
   */
  prepare(call: Input): Work<Exchange<Body>>;
  /** The latest request's parts. `onlyIfHeld` passes over a conversation whose request is not in memory. */
  inspect(sessionId: string, conversationId: string, onlyIfHeld?: boolean): Inspection | undefined;
  /** Undefined once that request is no longer in memory. */
  textOf(sessionId: string, conversationId: string, itemId: string): ItemText | undefined;
  /** Drops what is held in memory about these sessions, or all. Call it after deleting their stored data. */
  forget(sessionIds?: readonly string[]): void;
}

/** Where the main thread stands in the user's current prompt. */
export interface PromptProgress {
  sessionId: string;
  project: string | null;
  model: string;
  /** The same for every call that answers this prompt, also after a restart. */
  promptKey: string;
  prompt: string;
  /** How many prompts came before it in the conversation. */
  promptIndex: number;
  /** 0 on the call that first carries the prompt. */
  callsSoFar: number;
  /** The unprojected prompt's size on this call. */
  contextTokens: number;
  at: number;
}

export interface Forecaster {
  /** The mean number of calls that this prompt still needs, this one included. It runs before a request leaves. */
  callsToCome(progress: PromptProgress): number;
  /** After each answered call. `finished` means that the agent handed the turn back to the user. */
  observe(progress: PromptProgress, finished: boolean): void;
}

/** One answered call of a prompt that is part of the trial. Amounts are by the call's cost model. */
export interface TrialStep {
  sessionId: string;
  key: string;
  isWithheld: boolean;
  at: number;
  currency: Currency;
  cost: number;
  rereads: number;
  failedEdits: number;
  /** What the withheld checkpoint would have saved on it. */
  forgone: number;
  isFinished: boolean;
}

/** Whose call it was, and what its reply said of that account's limits, if anything. */
export type Metered = Partial<MeterReport> & Pick<Caller, 'account'>;

export interface EngineOptions {
  memory: ConversationMemory;
  /** Asked on every call, so it must be quick. */
  policyFor(sessionId: string, project: string | null): Policy;
  /** Asked only for a call that a plan pays for. */
  planOf(account: string | undefined): KnownPlan;
  record(call: CallRecord, metered?: Metered): void;
  report(incident: Incident): void;
  forecaster?: Forecaster;
  /** Whether someone can look at its sessions, and so needs quotes and the Inspector's sizes. A replay does not. */
  isLive?: boolean;
  recordTrial?(step: TrialStep): void;
  /** The size at which the user's settings tell the client to compact, if they do. Asked on every call. */
  compactionChosen?(model: string, project: string | null, policy: Policy): number | undefined;
  /** The disk of a session in this folder. Absent where there is none to ask, as in a replay. */
  diskOf?(project: string, policy: Policy): CompareWithDisk;
}
