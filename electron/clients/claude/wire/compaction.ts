// When Claude Code summarises its history by itself.
import { type Headers, headerOf } from '../../http/headers.ts';

const SMALL_WINDOW = 200_000;
export const INTERACTIVE_WINDOW = 400_000;
export const COMPACTION_RESERVE = 33_000;

/** The client uses the large window of a 4.6 model only when asked to, and less than all of it with a person present. */
export function compactionSize(model: string, apiWindow: number, headers: Headers): number {
  const holdsBack = /-4-6\b/.test(model) && !headerOf(headers, 'anthropic-beta')?.includes('context-1m');
  const isInteractive = /, cli\)/.test(headerOf(headers, 'user-agent') ?? '');
  const window = Math.min(holdsBack ? SMALL_WINDOW : apiWindow, isInteractive ? INTERACTIVE_WINDOW : apiWindow);
  return Math.min(window, apiWindow) - COMPACTION_RESERVE;
}
