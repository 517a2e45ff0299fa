// The history that the mod reads inside Claude Code, as the engine's `Client`.
import { pass } from '../../../core/strategy/decide.ts';
import type { Usage } from '../../../../shared/usage.ts';
import { compressRound, type Rewrite } from '../../../core/compression/compress.ts';
import type { Client } from '../../../core/engine/client.ts';
import type { Draft } from '../../../core/engine/draft.ts';
import type { Caller, Envelope } from '../../../core/engine/request.ts';
import { emptyHistory, extendingHistory, type History, openingOf, tokensOf } from '../../../core/history/history.ts';
import { workingDirectoryOf } from '../../../core/history/prompts.ts';
import { type Message, textOf } from '../../../core/history/wire.ts';
import { claudeDialect } from '../dialect/index.ts';
import { COMPACTION_RESERVE, INTERACTIVE_WINDOW } from '../wire/compaction.ts';
import type { StepUsage } from './plugin/hooks/protocol.ts';
import { readerAmong } from '../dialect/tools.ts';
import type { Policy } from '../../../core/strategy/policy.ts';
import { type CacheLifetime, CLAUDE_CACHE } from '../wire/cache.ts';

export interface ModCall {
  caller: Caller;
  messages: readonly Message[];
  folder: string | null;
  lifetime: CacheLifetime;
  window: number;
  /** Where the client has said at which size it will compact. */
  compactsAt?: number;
  version?: string;
  /** Set for the request with which the client has its history summarised. */
  summary?: { isUnasked: boolean };
  /** Of the messages as JSON, where that is known. */
  bytes?: number;
  /** The mod sees no system prompt or tools. This stands until a reply has given their size. */
  preambleTokens?: number;
}

const USUAL_PREAMBLE_TOKENS = 15_000;
const BYTES_A_TOKEN = 4;
const UNSEEN = pass(
  'history-unseen',
  'Claude Code does not show a mod the history of this call, so it is only counted.',
);
/** A checkpoint is made for the next request, which will end in a prompt. */
const NEXT_PROMPT: Message = { role: 'user', content: 'Go on.' };

/** The mod never sees a request on its way, so it cannot change how long that is cached, or withhold a cut inside a turn. */
export function policyForMod(policy: Policy): Policy {
  return { ...policy, extendCache: false, trial: false };
}

/** Its body is the draft itself. */
export const modClient: Client<ModCall, History, Draft> = {
  compactCommand: '/compact',
  identify: ({ caller }) => caller,
  *read(call, lastOf) {
    const { caller, messages, folder, lifetime, window, summary, preambleTokens = USUAL_PREAMBLE_TOKENS } = call;
    if (messages.length === 0) return { caller, decision: UNSEEN };
    const whole = messages.at(-1)?.role === 'assistant' ? [...messages, NEXT_PROMPT] : messages;
    const history = yield* extendingHistory(lastOf(caller) ?? emptyHistory(claudeDialect), whole);
    const envelope: Envelope = {
      preambleKey: '',
      preambleTokens,
      reader: readerAmong(['Read']),
      deepestFold: 'results',
      manualThinking: false,
      continues: false,
      clientVersion: call.version,
      unasked: summary?.isUnasked,
    };
    return {
      caller,
      source: history,
      hold: () => () => {},
      content: {
        kind: summary ? 'compaction' : 'turn',
        history,
        envelope,
        project: () => workingDirectoryOf(openingOf(history), claudeDialect) ?? folder,
        cache: CLAUDE_CACHE[lifetime],
        compactsAt: (apiWindow) =>
          call.compactsAt ?? Math.min(apiWindow, window, INTERACTIVE_WINDOW) - COMPACTION_RESERVE,
        bytes: call.bytes ?? tokensOf(history) * BYTES_A_TOKEN,
      },
    };
  },
  write: (_history, draft) => draft,
  complaintIn: () => undefined,
};

/** By result, for the newest round. */
export function compressResults({ rounds, dialect }: History, exempt: readonly string[]): Map<string, Rewrite> {
  const round = rounds.at(-1);
  if (!round) return new Map();
  const view = {
    dialect,
    rounds,
    folded: 0,
    isFinal: true,
    exempt,
    wasRewritten: ({ block }: History['entries'][number]) => textOf(block).includes('\n[Plateau: '),
  };
  const proposals = compressRound(round, view, ({ block }) => block.type === 'tool_result');
  return new Map(proposals.map(({ entry, rewrite }) => [String(entry.block.tool_use_id), rewrite]));
}

export function addRules(all: Iterable<Rewrite['rules']>): Rewrite['rules'] {
  const total: Rewrite['rules'] = {};
  for (const [rule, tokens] of [...all].flatMap(Object.entries<number>)) total[rule] = (total[rule] ?? 0) + tokens;
  return total;
}

export function usageOfStep(step: StepUsage): Usage {
  const cacheWrite1h = step.ephemeral_1h_input_tokens ?? 0;
  return {
    input: step.input_tokens,
    cacheRead: step.cache_read_input_tokens,
    cacheWrite5m: Math.max(0, step.cache_creation_input_tokens - cacheWrite1h),
    cacheWrite1h,
    output: step.output_tokens,
  };
}
