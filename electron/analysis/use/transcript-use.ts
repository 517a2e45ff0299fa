// The one pass over a transcript, which turns it into rows. It is heavy work, and runs in the pool.
import { CLIENTS } from '../../clients/registry.ts';
import type { Recording, TranscriptCall } from '../../clients/interfaces/transcripts.ts';
import { TranscriptError } from '../transcripts/lines.ts';
import { readTranscript } from '../transcripts/read.ts';
import { wasBilled } from '../../core/cost/costs.ts';
import { blockTokens } from '../../core/history/tokens.ts';
import { initialScale } from '../../models/catalog.ts';
import { isThinking } from '../../core/history/wire.ts';
import { sum } from '../../core/predictor/statistics.ts';
import type { Methods } from './method.ts';
import { type Replayed, replayedCalls } from './replayed.ts';
import { withRewrites } from '../../core/use/rewrites.ts';
import { type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import { sizedPreamble } from '../../models/sizes.ts';

export interface RecordedCall extends UsedCall, Pick<TranscriptCall, 'isCopy'> {
  /** A copy of this call in another file, as in a fork's, has one of these too. */
  keys: string[];
  replayed?: Replayed;
}

export interface RecordedUse extends UsedConversation {
  calls: RecordedCall[];
}

export type FileUse = { conversations: RecordedUse[]; warnings: string[] } | { whySkipped: string };

/** With methods, each conversation is replayed too. */
export async function readUse(path: string, methods?: Methods): Promise<FileUse> {
  try {
    const { recordings, warnings } = await readTranscript(path);
    const warn = (warning: string): void => void warnings.push(warning);
    const conversations = recordings.map((each) =>
      useOf(each, methods && replayedCalls(each, methods[each.client], warn)),
    );
    return { conversations, warnings };
  } catch (error) {
    if (error instanceof TranscriptError) return { whySkipped: error.message };
    throw error;
  }
}

function useOf({ calls, traits, terms: _terms, ...names }: Recording, replayed: Replayed[] | undefined): RecordedUse {
  const { cacheLifetimeMs } = CLIENTS[names.client].provider;
  const billed = calls.filter(wasBilled);
  return {
    ...names,
    ...traits,
    ...sizedPreamble(
      traits,
      calls.find(({ kind }) => kind === 'turn'),
    ),
    thinkingShare: sum(billed.map(thinkingTokens)) / (sum(billed.map(({ usage }) => usage.output)) || 1),
    calls: withRewrites(calls, ({ fresh }) => (fresh ? 'compaction' : undefined), cacheLifetimeMs).map(
      (call, index) => {
        const { keys, isCopy, at, kind, model, usage, extraUsage, priceFactor, webSearches, rewrite } = call;
        return {
          keys,
          isCopy,
          at,
          kind,
          model,
          usage,
          extraUsage,
          priceFactor,
          webSearches,
          rewrite,
          replayed: replayed?.[index],
        };
      },
    ),
  };
}

/** Thinking is billed as output and not shown, so it is what the rest of the reply leaves unexplained. */
function thinkingTokens({ reply, usage, model }: TranscriptCall): number {
  if (!reply.some(isThinking)) return 0;
  const shown = sum(reply.filter((block) => !isThinking(block)).map(blockTokens));
  return Math.max(0, usage.output - shown * initialScale(model));
}
