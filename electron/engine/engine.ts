import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { NO_USAGE, promptTokens } from '../../shared/usage.ts';
import type { Engine, EngineOptions } from './ports.ts';

export function createEngine(options: EngineOptions): Engine {
  return {
    prepare: (call) => ({
      body: undefined,
      canFallBack: false,
      fallBack() {},
      sent() {},
      finish(reply) {
        if (call.route !== 'messages') return;
        const text = call.body.toString();
        const sessionId = String(call.headers['x-claude-code-session-id'] ?? 'unknown');
        const project = /Primary working directory: ([^\\"]+)/.exec(text)?.[1] ?? null;
        const { strategy, level } = options.policyFor(sessionId, project);
        const usage = reply.usage ?? NO_USAGE;
        options.record({
          at: call.at,
          sessionId,
          conversationId: String(call.headers['x-claude-code-agent-id'] ?? MAIN_CONVERSATION),
          agentType: null,
          kind: 'turn',
          project,
          firstPrompt: null,
          model: /"model":"([^"]+)"/.exec(text)?.[1] ?? 'unknown',
          login: call.headers['x-api-key'] ? 'api-key' : 'subscription',
          status: reply.status,
          usage,
          extraUsage: reply.extraUsage,
          priceFactor: reply.priceFactor,
          estimates: { direct: usage, compressed: usage, cached: usage },
          contextTokens: promptTokens(usage),
          baselineContextTokens: promptTokens(usage),
          compressedByRule: {},
          strategy,
          level,
          decision: { action: 'pass', reason: 'untouched', detail: 'Sent as the client wrote it.' },
          refetch: false,
          cacheMiss: false,
        });
      },
    }),
    inspect: () => undefined,
    forget() {},
  };
}
