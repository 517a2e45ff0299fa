// Plays a recording through the real engine. Nothing is sent: the engine's model of the cache does the billing, so
// every figure is an estimate.
import type { TokenWeights } from '../../../shared/plan.ts';
import { PLAIN_CLIENT } from '../../core/engine/client.ts';
import { createEngine } from '../../core/engine/engine.ts';
import { isSentTurn, type Layout, rewritten } from '../../core/engine/layout.ts';
import { type Draft, expectedUsageOf } from '../../core/engine/draft.ts';
import type { EngineOptions, Forecaster } from '../../core/engine/ports.ts';
import { createVolatileMemory } from '../../core/engine/volatile-memory.ts';
import type { History } from '../../core/history/history.ts';
import { type Block } from '../../core/history/wire.ts';
import { blockOf } from '../../core/projection/head.ts';
import type { Policy } from '../../core/strategy/policy.ts';
import { withoutPause } from '../../core/work.ts';
import type { Usage } from '../../../shared/usage.ts';
import type { EngineSender, Recording } from '../../clients/interfaces/transcripts.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { type PlayedCall, play, type ReplayOptions } from './play.ts';

export interface EngineReplayOptions extends ReplayOptions {
  forecaster?: Forecaster;
  /** As in auto mode, where a safety check reads each request. */
  safeguarded?: boolean;
  /** For a policy whose currency is a plan. The public estimate by default. */
  weights?: TokenWeights;
  viaMod?: boolean;
  /** Sees each request's draft. */
  onDraft?: (draft: Draft) => void;
}

const ANSWERED = { status: 200, extraUsage: [], priceFactor: 1, signatures: [], errorMessage: null };

/**
 * One result for each recorded call. For going direct, replay with the strategy `off`: a saving is the difference
 * between two replays, never between a replay and the recorded usage.
 */
export function replayRecording(recording: Recording, policy: Policy, options: EngineReplayOptions = {}): PlayedCall[] {
  const { forecaster, weights = CLIENTS[recording.client].startingWeights, viaMod } = options;
  const faults: string[] = [];
  const engineOptions: EngineOptions = {
    memory: createVolatileMemory(),
    planOf: () => ({ weights, limits: [] }),
    policyFor: () => policy,
    record() {},
    report: ({ kind, message }) => kind === 'internal-error' && faults.push(message),
    forecaster,
  };
  const send = viaMod
    ? recording.terms.sendViaMod?.(recording, engineOptions)
    : proxySender(recording, engineOptions, options);
  if (!send) throw new Error('This client takes no mod.');
  return play(
    recording,
    (request) => {
      const { exchange, view, rewrote } = send(request);
      const draft = exchange.body;
      // A live call must go through whatever happens, but a figure must not rest on a fault.
      if (!draft || faults.length > 0) throw new Error(`The engine failed: ${faults[0]}`);
      options.onDraft?.(draft);
      function bill(output: number, finished: boolean): Usage {
        const usage = expectedUsageOf(draft as Draft, output);
        exchange.finish({ ...ANSWERED, usage, stopReason: finished ? 'end_turn' : 'tool_use' });
        return usage;
      }
      return { view, rewrote, bill };
    },
    options,
  );
}

function proxySender(
  { sessionId, conversationId, project, terms }: Recording,
  options: EngineOptions,
  { safeguarded = false }: EngineReplayOptions,
): EngineSender {
  const engine = createEngine(PLAIN_CLIENT, options);
  return ({ at, model, cache, history, preambleTokens }) => {
    const { reader } = terms;
    const deepestFold = safeguarded ? 'notices' : undefined;
    const exchange = withoutPause(
      engine.prepare({
        caller: { at, sessionId, conversationId, agentType: null, model, login: 'api-key' },
        content: {
          kind: 'turn',
          history,
          envelope: { preambleKey: '', preambleTokens, reader, deepestFold, manualThinking: false, continues: false },
          project: () => project,
          cache,
          compactsAt: (apiWindow) => terms.compactsAt(model, apiWindow),
          bytes: 0,
        },
      }),
    );
    const draft = exchange.body;
    return {
      exchange,
      view: draft?.layout.checkpoint?.head && viewOf(draft.layout, history),
      rewrote: draft?.isCut ?? false,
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
