// A folder of transcripts, in two halves: one to tune on, and one to hold out.
import { findTranscripts } from '../../electron/analysis/transcripts/find.ts';
import { whyUnreadable } from '../../electron/analysis/transcripts/lines.ts';
import { readTranscript } from '../../electron/analysis/transcripts/read.ts';
import type { Recording } from '../../electron/clients/interfaces/transcripts.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';

export interface Sample {
  heldOut: boolean;
  recording: Recording;
}

/** Main threads only. Every second one, in the order of their paths, is held out. */
export async function readCorpus(folder: string): Promise<Sample[]> {
  const { files, skipped } = await findTranscripts([folder]);
  const read: Recording[] = [];
  for (const path of files.map((file) => file.path).sort()) {
    try {
      const recording = (await readTranscript(path)).recordings.find(
        ({ conversationId }) => conversationId === MAIN_CONVERSATION,
      );
      if (recording) read.push(recording);
    } catch (error) {
      skipped.push({ path, reason: whyUnreadable(error) });
    }
  }
  for (const { path, reason } of skipped) console.error(`Skipped ${path}: ${reason}`);
  if (read.length === 0) throw new Error(`There is no readable transcript in ${folder}.`);

  return read.map((recording, index) => ({ recording, heldOut: index % 2 === 1 }));
}

const LONGEST_PAUSE_MS = 20 * 60_000;

/** Recordings end to end as one session. Each goes as far as its last answer before any compaction. */
export function joined(recordings: Recording[], count: number): Recording {
  const parts = recordings.flatMap(({ calls }) => {
    const compacted = calls.findIndex(({ fresh }, index) => fresh && index > 0);
    const whole = compacted < 0 ? calls : calls.slice(0, compacted);
    return whole.slice(0, whole.findLastIndex(({ reply }) => reply.every(({ type }) => type !== 'tool_use')) + 1);
  });
  let at = 0;
  const calls = parts.slice(0, count).map((call, index) => {
    at += Math.min(Math.abs(call.at - (parts[index - 1]?.at ?? call.at)), LONGEST_PAUSE_MS);
    return { ...call, at, fresh: false };
  });
  return { ...recordings[0]!, calls };
}
