// Plays a recording through the real engine. Nothing is sent: the engine's model of the cache does the billing, so
// every figure is an estimate.
import type { Recording } from '../../clients/claude/transcripts/recording.ts';
import type { TokenWeights } from '../../../shared/plan.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../../clients/claude/plan.ts';
import { COMPACTION_RESERVE, INTERACTIVE_WINDOW } from '../../clients/claude/wire/compaction.ts';
import { PLAIN_CLIENT } from '../../core/engine/client.ts';
import { createEngine } from '../../core/engine/engine.ts';
import { isSentTurn, type Layout, rewritten } from '../../core/engine/layout.ts';
import { type Draft, expectedUsageOf } from '../../core/engine/draft.ts';
import type { EngineOptions, Exchange, Forecaster } from '../../core/engine/ports.ts';
import { createVolatileMemory } from '../../core/engine/volatile-memory.ts';
import type { History } from '../../core/history/history.ts';
import { type Block, blocksOf } from '../../core/history/wire.ts';
import { blockOf } from '../../core/projection/head.ts';
import type { Policy } from '../../core/strategy/policy.ts';
import { withoutPause } from '../../core/work.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Usage } from '../../../shared/usage.ts';
import { modClient, policyForMod } from '../../clients/claude/mod/client.ts';
import { type PlayedCall, type PlayedRequest, play, type ReplayOptions, type Sending } from './play.ts';
import { ClientHistory } from './via-mod.ts';
import { readerAmong } from '../../clients/claude/dialect/tools.ts';
import { CLAUDE_CACHE } from '../../clients/claude/wire/cache.ts';

export interface EngineReplayOptions extends ReplayOptions {
  forecaster?: Forecaster;
  /** As in auto mode, where a safety check reads each request. A transcript does not say whether one did. */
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
  const { forecaster, weights = CLAUDE_PLAN_WEIGHTS, viaMod } = options;
  const faults: string[] = [];
  const engineOptions: EngineOptions = {
    memory: createVolatileMemory(),
    planOf: () => ({ weights, limits: [] }),
    policyFor: () => policy,
    record() {},
    report: ({ kind, message }) => kind === 'internal-error' && faults.push(message),
    forecaster,
  };
  const send = (viaMod ? modSender : proxySender)(recording, engineOptions, options);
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

type EngineSender = (request: PlayedRequest) => Omit<Sending, 'bill'> & { exchange: Exchange<Draft> };

function modSender({ sessionId, conversationId }: Recording, options: EngineOptions): EngineSender {
  const policy = policyForMod(options.policyFor(sessionId, null));
  const engine = createEngine(modClient, { ...options, policyFor: () => policy });
  const client = new ClientHistory();
  return (request) => {
    const { at, model, lifetime, preambleTokens } = request;
    const caller = { at, sessionId, conversationId, agentType: null, model, login: 'api-key' } as const;
    const call = { caller, folder: null, lifetime, window: INTERACTIVE_WINDOW, preambleTokens };
    // A subagent has no turns to cut between.
    const changes = client.advance(request, policy.neverFold, (messages) =>
      conversationId === MAIN_CONVERSATION
        ? withoutPause(engine.propose({ ...call, messages }, { isAsked: false }))
        : undefined,
    );
    return {
      exchange: withoutPause(engine.account({ ...call, messages: client.messages }, changes)),
      view: client.hasCut ? client.messages.flatMap(({ content }) => blocksOf(content)) : undefined,
      rewrote: changes.decision !== undefined,
    };
  };
}

function proxySender(
  { sessionId, conversationId, project }: Recording,
  options: EngineOptions,
  { safeguarded = false }: EngineReplayOptions,
): EngineSender {
  const engine = createEngine(PLAIN_CLIENT, options);
  return ({ at, model, lifetime, history, preambleTokens }) => {
    const reader = readerAmong(['Read']);
    const deepestFold = safeguarded ? 'notices' : undefined;
    const exchange = withoutPause(
      engine.prepare({
        caller: { at, sessionId, conversationId, agentType: null, model, login: 'api-key' },
        content: {
          kind: 'turn',
          history,
          envelope: { preambleKey: '', preambleTokens, reader, deepestFold, manualThinking: false, continues: false },
          project: () => project,
          cache: CLAUDE_CACHE[lifetime],
          compactsAt: (apiWindow) => Math.min(apiWindow, INTERACTIVE_WINDOW) - COMPACTION_RESERVE,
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
