// Reads one transcript, of any client, into the conversations that it records.
import { DEFAULT_CLIENT } from '../../../shared/clients.ts';
import type { Recording, TranscriptReader, TranscriptRecord } from '../../clients/interfaces/transcripts.ts';
import { ALL_CLIENTS, CLIENTS } from '../../clients/registry.ts';
import { isRecord } from '../../core/history/wire.ts';
import { READ_LIMITS, type ReadLimits, readLines, TranscriptError, whyUnreadable } from './lines.ts';

export interface Transcript {
  /** Those that made a call: the main thread first, then subagents. */
  recordings: Recording[];
  /** What was left out of a file that could otherwise be read. */
  warnings: string[];
}

type Faults = Map<string, { firstLine: number; count: number }>;

/** Rejects with a `TranscriptError` where nothing in the file can be used. */
export async function readTranscript(path: string, limits: ReadLimits = READ_LIMITS): Promise<Transcript> {
  let reader: TranscriptReader | undefined;
  const faults: Faults = new Map();
  const cutShort: string[] = [];

  /** Gives what is wrong with the line, if anything. */
  function add(text: string | null): string | undefined {
    if (text === null) return 'over the limit on length';
    // Trimming also takes off the byte order marks that joining files leaves inside one.
    const json = text.trim();
    if (json === '') return undefined;
    try {
      const record: unknown = JSON.parse(json);
      if (!isRecord(record) || typeof record.type !== 'string') return 'not a transcript record';
      reader ??= readerFor(path, record);
      return reader.add(record);
    } catch (error) {
      return error instanceof RangeError ? 'nested too deeply' : 'half-written or not JSON';
    }
  }

  try {
    for await (const { number, text } of readLines(path, limits)) {
      const fault = add(text);
      if (fault === undefined) continue;
      const known = faults.get(fault) ?? { firstLine: number, count: 0 };
      faults.set(fault, { ...known, count: known.count + 1 });
    }
  } catch (error) {
    if (error instanceof TranscriptError) throw error;
    if (!reader) throw new TranscriptError(whyUnreadable(error), { cause: error });
    cutShort.push(`it was read only in part: ${whyUnreadable(error)}`);
  }
  const warnings = describeFaults(faults);
  if (!reader && warnings.length > 0) throw new TranscriptError(`it is not a transcript: ${warnings.join('; ')}`);
  const recordings = reader?.recordings().filter(({ calls }) => calls.length > 0) ?? [];
  return { recordings, warnings: [...warnings, ...cutShort] };
}

function readerFor(path: string, first: TranscriptRecord): TranscriptReader {
  const client = ALL_CLIENTS.find(({ transcripts }) => transcripts.recognises(first)) ?? CLIENTS[DEFAULT_CLIENT];
  return client.transcripts.createReader(path);
}

function describeFaults(faults: Faults): string[] {
  return [...faults].map(([fault, { firstLine, count }]) =>
    count === 1 ? `line ${firstLine} is ${fault}` : `line ${firstLine} and ${count - 1} more are ${fault}`,
  );
}
