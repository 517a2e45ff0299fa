// One transcript as advice sees it. It runs in a thread of the pool.
import { promptTokens } from '../../../shared/usage.ts';
import { READ_LIMITS, TranscriptError } from '../../clients/claude/transcripts/lines.ts';
import { readTranscript, type TranscriptRecording } from '../../clients/claude/transcripts/read.ts';
import type { TranscriptCall } from '../../clients/claude/transcripts/thread.ts';
import { TraitsReader } from '../../clients/claude/transcripts/traits.ts';
import { blockTokens, initialScale } from '../../core/history/tokens.ts';
import { isThinking } from '../../core/history/wire.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { sizedPreamble, type UsedCall, type UsedConversation } from './use.ts';

export interface RecordedUse extends UsedConversation {
  /** A fork's file repeats the ids of the calls that it inherited. */
  calls: (UsedCall & { id: string })[];
}

export type FileUse = { conversations: RecordedUse[]; warnings: string[] } | { whySkipped: string };

export async function readUse(path: string): Promise<FileUse> {
  const traits = new TraitsReader();
  try {
    const { recordings, warnings } = await readTranscript(path, READ_LIMITS, (...seen) => traits.add(...seen));
    return { conversations: recordings.map((recording) => useOf(recording, traits)), warnings };
  } catch (error) {
    if (error instanceof TranscriptError) return { whySkipped: error.message };
    throw error;
  }
}

function useOf(recording: TranscriptRecording, reader: TraitsReader): RecordedUse {
  const traits = reader.traitsOf(recording);
  const calls = recording.calls.filter(({ usage }) => promptTokens(usage) + usage.output > 0);
  return {
    ...recording,
    ...traits,
    ...sizedPreamble(traits, recording.calls[0]),
    thinkingShare: sum(calls.map(thinkingTokens)) / (sum(calls.map(({ usage }) => usage.output)) || 1),
    calls: calls.map(({ id, at, model, usage, extraUsage, priceFactor, fresh }) => {
      return { id, at, model, usage, extraUsage, priceFactor, kind: 'turn', restart: fresh ? 'compaction' : null };
    }),
  };
}

/** Thinking is billed as output and not shown, so it is what the rest of the reply leaves unexplained. */
function thinkingTokens({ reply, usage, model }: TranscriptCall): number {
  if (!reply.some(isThinking)) return 0;
  const shown = sum(reply.filter((block) => !isThinking(block)).map(blockTokens));
  return Math.max(0, usage.output - shown * initialScale(model));
}
