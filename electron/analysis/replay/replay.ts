// Plays a recording through the real engine. Nothing is sent: the engine's model of the cache does the billing, so
// every figure is an estimate.
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { History } from '../../core/history/history.ts';
import { readerAmong } from '../../clients/claude/dialect/tools.ts';
import type { Block } from '../../core/history/wire.ts';
import { withoutPause } from '../../core/work.ts';
import { Conversation } from '../../core/engine/conversation.ts';
import { isSentTurn, type Layout, rewritten } from '../../core/engine/layout.ts';
import type { Plan, Request } from '../../core/engine/plan.ts';
import type { Forecaster } from '../../core/engine/ports.ts';
import { progressIn } from '../../core/engine/progress.ts';
import { createVolatileMemory } from '../../core/engine/volatile-memory.ts';
import { windowsFor } from '../../core/cost/windows.ts';
import { blockOf } from '../../core/projection/head.ts';
import type { Policy } from '../../core/strategy/policy.ts';
import { type PlayedCall, play, type ReplayOptions, type Sender } from './play.ts';
import type { Recording } from '../../clients/claude/transcripts/recording.ts';

export interface EngineReplayOptions extends ReplayOptions {
  forecaster?: Forecaster;
  /** As in auto mode, where a safety check reads each request. A transcript does not say whether one did. */
  safeguarded?: boolean;
  /** Sees each request's plan. */
  onPlan?: (plan: Plan) => void;
}

/**
 * One result for each recorded call. For the direct arm, replay with the strategy `off`: a saving is the difference
 * between two replays, never between a replay and the recorded usage.
 */
export function replayRecording(recording: Recording, policy: Policy, options: EngineReplayOptions = {}): PlayedCall[] {
  return play(recording, engineSender(recording, policy, options), options);
}

function engineSender(
  { sessionId, conversationId, project }: Recording,
  policy: Policy,
  { forecaster, safeguarded = false, onPlan }: EngineReplayOptions,
): Sender {
  const memory = { ...createVolatileMemory(), save() {} };
  const reader = readerAmong(['Read']);
  const predictor = conversationId === MAIN_CONVERSATION ? forecaster : undefined;
  let conversation: Conversation | undefined;

  return ({ at, model, lifetime, history, preambleTokens }) => {
    const progress = predictor && progressIn(history);
    const where = progress && { ...progress, sessionId, project, model, at };
    const request: Request = {
      at,
      kind: 'turn',
      history,
      envelope: {
        model,
        preambleKey: '',
        preambleTokens,
        reader,
        safeguarded,
        manualThinking: false,
        continues: false,
      },
      project,
      policy,
      lifetime,
      windows: windowsFor(model, { betas: 'context-1m', interactive: false }),
      bytes: 0,
      isRefused: () => false,
      forecast: (contextTokens) => (where ? predictor.callsToCome({ ...where, contextTokens }) : undefined),
    };
    const current = (conversation ??= new Conversation({ sessionId, conversationId }, memory, history));
    const plan = withoutPause(current.plan(request));
    onPlan?.(plan);
    return {
      view: plan.layout.checkpoint?.head && viewOf(plan.layout, history),
      rewrote: plan.cut !== undefined,
      bill(output, finished) {
        const { usage } = current.expected(plan, output);
        const { baselineContextTokens } = current.settle(plan, usage);
        if (where) predictor.observe({ ...where, contextTokens: baselineContextTokens }, finished);
        return usage;
      },
    };
  };
}

const views = new WeakMap<Layout['messages'][number], Block[]>();

function viewOf(layout: Layout, history: History): Block[] {
  return layout.messages.flatMap((message) => {
    const blocks =
      views.get(message) ??
      (isSentTurn(message)
        ? message.blocks.map(({ entry, text }) => (text === undefined ? entry.block : rewritten(entry.block, text)))
        : message.pieces.map((piece) => blockOf(piece, history)));
    views.set(message, blocks);
    return blocks;
  });
}
