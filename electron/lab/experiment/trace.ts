// A run's figures, from the ledger's record of each call and from what the agent says that it did in the next.
import { type CallRecord, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Measures, Step } from '../../../shared/experiment.ts';
import { promptTokens } from '../../../shared/usage.ts';
import { labelOf } from '../../clients/claude/dialect/tools.ts';
import { blocksOf, type Message, textOf } from '../../core/history/wire.ts';

const SAID_CHARACTERS = 200;

export class Trace {
  readonly steps: Step[] = [];
  /** Of the newest call: 0 where no reply came, undefined before the first. */
  lastStatus: number | undefined;
  readonly #billed = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, refetches: 0 };
  readonly #project: string;
  #replies = 0;

  constructor(project: string) {
    this.#project = project;
  }

  noteCall(call: CallRecord, costUsd: number): void {
    this.lastStatus = call.status;
    if (call.status !== 200) return;
    this.#billed.calls++;
    this.#billed.inputTokens += promptTokens(call.usage);
    this.#billed.outputTokens += call.usage.output;
    this.#billed.costUsd += costUsd;
    if (call.refetch) this.#billed.refetches++;
    if (call.conversationId !== MAIN_CONVERSATION || call.kind !== 'turn') return;

    // The call that is flagged carries the result. The one before it asked.
    const asker = this.steps.findLast(({ actions }) => actions.length > 0);
    if (call.refetch && asker) asker.refetch = true;
    const checkpoint = call.decision.action === 'cut';
    this.steps.push({
      contextTokens: promptTokens(call.usage),
      costUsd,
      said: '',
      actions: [],
      checkpoint,
      refetch: false,
    });
  }

  /** Takes the main thread's history as the agent sends it, whose last reply is the newest step's. */
  noteHistory(messages: readonly Message[]): void {
    const replies = messages.filter(({ role }) => role === 'assistant');
    const step = this.steps.at(-1);
    // A retry brings no new reply.
    if (!step || replies.length === this.#replies) return;
    this.#replies = replies.length;
    const blocks = blocksOf(replies.at(-1)?.content);
    const text = blocks
      .filter(({ type }) => type === 'text')
      .map(textOf)
      .join(' ');
    step.said = text.trim().slice(0, SAID_CHARACTERS).toWellFormed();
    step.actions = blocks
      .filter(({ type }) => type === 'tool_use')
      .map((block) => labelOf(block).replaceAll(`${this.#project}/`, ''));
  }

  measures(): Measures {
    return { ...this.#billed, toolCalls: this.steps.flatMap(({ actions }) => actions).length };
  }
}
