// When Claude Code summarises its history by itself.
import { type Headers, headerOf } from '../../http/headers.ts';

const SMALL_WINDOW = 200_000;
export const INTERACTIVE_WINDOW = 400_000;
export const COMPACTION_RESERVE = 33_000;
/** On some accounts it also summarises a large context just before its one-hour cache expires. */
export const IDLE_COMPACTION = { from: 200_000, afterMs: 54 * 60_000 };

/** The client uses the large window of a 4.6 model only when asked to, and less than all of it with a person present. */
export function compactionSize(model: string, apiWindow: number, headers: Headers, chosen?: number): number {
  const holdsBack = /-4-6\b/.test(model) && !headerOf(headers, 'anthropic-beta')?.includes('context-1m');
  const isInteractive = /, cli\)/.test(headerOf(headers, 'user-agent') ?? '');
  const largest = (holdsBack ? Math.min(SMALL_WINDOW, apiWindow) : apiWindow) - COMPACTION_RESERVE;
  return Math.min(largest, chosen ?? (isInteractive ? INTERACTIVE_WINDOW - COMPACTION_RESERVE : largest));
}
