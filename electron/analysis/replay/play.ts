// Plays a recording through any way of sending a history, with the refetches that it would cause.
import { addUsage, NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import { emptyHistory, extendHistory } from '../../core/history/history.ts';
import { blockTokens } from '../../core/history/tokens.ts';
import { initialScale } from '../../models/catalog.ts';
import { type Block, blocksOf, type Message } from '../../core/history/wire.ts';
import { missingFrom, refetchRound } from './recall.ts';
import type { CallRecord } from '../../../shared/calls.ts';
import type { PlayedRequest, Recording } from '../../clients/interfaces/transcripts.ts';
import type { CacheTerms } from '../../core/cost/cache.ts';

export interface ReplayOptions {
  /** Price every call as this model, in place of the recorded one. */
  model?: string;
  /** In place of the cache that the client would use. */
  cache?: CacheTerms;
  /** What pays for the calls, on which that cache can depend. By default, a key. */
  login?: CallRecord['login'];
  /** The client summarises once a prompt has reached this size, as well as where the recording did. */
  compactsAt?: number;
  /** It also summarises a prompt of at least `from` tokens once the user has been away this long. */
  compactsIdle?: { from: number; afterMs: number };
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

const LEAST_PREAMBLE_TOKENS = 3000;
/** A checkpoint that falls on a refetch can cause another, but not for ever. */
const MOST_REFETCH_ROUNDS = 3;

const SUMMARY = { output: 4000, text: 'The work so far. '.repeat(560) };

function tokensIn(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => sum + blockTokens(block), 0);
}

function preambleOf({ calls, terms }: Recording): number {
  const first = calls.find(({ kind }) => kind === 'turn');
  if (!first) return 0;
  const rest =
    promptTokens(first.usage) / initialScale(first.model) -
    tokensIn(first.input.flatMap(({ content }) => blocksOf(content)));
  return Math.min(Math.max(rest, LEAST_PREAMBLE_TOKENS), terms.mostUnrecordedTokens);
}

export function play(recording: Recording, send: Sender, options: ReplayOptions = {}): PlayedCall[] {
  const { terms } = recording;
  const { compactsAt = Infinity, compactsIdle } = options;
  const preambleTokens = preambleOf(recording);
  let messages: Message[] = [];
  let history = emptyHistory(terms.dialect);
  let lastPrompt = 0;

  return recording.calls.map((call, index) => {
    const model = options.model ?? call.model;
    const played: PlayedCall = { model, usage: NO_USAGE, contextTokens: 0, refetches: 0, rewrites: 0 };
    const awayMs = call.at - (recording.calls[index - 1]?.at ?? call.at);
    const isIdle = compactsIdle && awayMs > compactsIdle.afterMs && lastPrompt >= compactsIdle.from;
    if (call.kind !== 'turn') return { ...played, usage: call.usage };
    const cache = options.cache ?? terms.cacheFor(options.login ?? 'api-key', model);
    if (call.fresh) messages = [];
    else if (isIdle || lastPrompt >= compactsAt) {
      played.usage = { ...NO_USAGE, cacheRead: lastPrompt, output: SUMMARY.output };
      messages = [{ role: 'user', content: SUMMARY.text }, ...messages.slice(-1)];
    }
    messages.push(...call.input);
    for (;;) {
      history = extendHistory(history, messages);
      const sending = send({ at: call.at, model, cache, history, preambleTokens });
      const missing =
        sending.view && played.refetches < MOST_REFETCH_ROUNDS ? missingFrom(sending.view, history, call.reply) : [];
      const detour = missing.length > 0 ? refetchRound(missing, history, terms) : undefined;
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
