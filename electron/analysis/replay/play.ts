// Plays a recording through any way of sending a history, with the refetches that it would cause.
import { addUsage, NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import { emptyHistory, extendHistory, type History } from '../../core/history/history.ts';
import { blockTokens, initialScale } from '../../core/history/tokens.ts';
import { type Block, blocksOf, type Message } from '../../core/history/wire.ts';
import { missingFrom, refetchRound } from './recall.ts';
import type { Recording } from '../../clients/claude/transcripts/recording.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';
import { type CacheLifetime } from '../../clients/claude/wire/cache.ts';

export interface ReplayOptions {
  /** Price every call as this model, in place of the recorded one. */
  model?: string;
  /** The client's cache lifetime, in place of the recorded one. */
  lifetime?: CacheLifetime;
  /** The client summarises once a prompt has reached this size, as well as where the recording did. */
  compactsAt?: number;
  /** It also summarises a prompt of at least `from` tokens once the user has been away this long. */
  compactsIdle?: { from: number; afterMs: number };
}

export interface PlayedRequest {
  at: number;
  model: string;
  lifetime: CacheLifetime;
  history: History;
  /** The system prompt and tools, which a transcript does not hold, as an uncalibrated estimate. */
  preambleTokens: number;
}

export interface Sending {
  /** What the model can see. Undefined where nothing is left out. */
  view: readonly Block[] | undefined;
  /** The request does not go on from the one before. */
  rewrote: boolean;
  bill(outputTokens: number, finished: boolean): Usage;
}

export type Sender = (request: PlayedRequest) => Sending;

/** One recorded call, with the refetch rounds before it. */
export interface PlayedCall {
  model: string;
  usage: Usage;
  /** The largest prompt among them. */
  contextTokens: number;
  refetches: number;
  rewrites: number;
}

const PREAMBLE_TOKENS = { least: 3000, most: 60_000 };
/** A checkpoint that falls on a refetch can cause another, but not for ever. */
const MOST_REFETCH_ROUNDS = 3;

const SUMMARY = { output: 4000, text: 'The work so far. '.repeat(560) };

function tokensIn(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => sum + blockTokens(block), 0);
}

function preambleOf({ calls: [first] }: Recording): number {
  if (!first) return 0;
  const rest =
    promptTokens(first.usage) / initialScale(first.model) -
    tokensIn(first.input.flatMap(({ content }) => blocksOf(content)));
  return Math.min(Math.max(rest, PREAMBLE_TOKENS.least), PREAMBLE_TOKENS.most);
}

export function play(recording: Recording, send: Sender, options: ReplayOptions = {}): PlayedCall[] {
  const lifetime = options.lifetime ?? (recording.calls.some(({ usage }) => usage.cacheWrite1h > 0) ? '1h' : '5m');
  const { compactsAt = Infinity, compactsIdle } = options;
  const preambleTokens = preambleOf(recording);
  let messages: Message[] = [];
  let history = emptyHistory(claudeDialect);
  let lastPrompt = 0;

  return recording.calls.map((call, index) => {
    const model = options.model ?? call.model;
    const played: PlayedCall = { model, usage: NO_USAGE, contextTokens: 0, refetches: 0, rewrites: 0 };
    const awayMs = call.at - (recording.calls[index - 1]?.at ?? call.at);
    const isIdle = compactsIdle && awayMs > compactsIdle.afterMs && lastPrompt >= compactsIdle.from;
    if (call.fresh) messages = [];
    else if (isIdle || lastPrompt >= compactsAt) {
      played.usage = { ...NO_USAGE, cacheRead: lastPrompt, output: SUMMARY.output };
      messages = [{ role: 'user', content: SUMMARY.text }, ...messages.slice(-1)];
    }
    messages.push(...call.input);
    for (;;) {
      history = extendHistory(history, messages);
      const sending = send({ at: call.at, model, lifetime, history, preambleTokens });
      const missing =
        sending.view && played.refetches < MOST_REFETCH_ROUNDS ? missingFrom(sending.view, history, call.reply) : [];
      const detour = missing.length > 0 ? refetchRound(missing, history) : undefined;
      const written = Math.round(initialScale(model) * tokensIn(detour ? blocksOf(detour[0].content) : call.reply));
      // Some clients recorded only the count at the start of the stream.
      const output = detour ? written : Math.max(written, call.usage.output);
      const usage = sending.bill(output, !detour && !call.reply.some(({ type }) => type === 'tool_use'));
      played.usage = addUsage(played.usage, usage);
      lastPrompt = promptTokens(usage);
      played.contextTokens = Math.max(played.contextTokens, lastPrompt);
      if (sending.rewrote) played.rewrites++;
      if (!detour) break;
      played.refetches++;
      messages.push(...detour);
    }
    messages.push({ role: 'assistant', content: call.reply });
    return played;
  });
}
