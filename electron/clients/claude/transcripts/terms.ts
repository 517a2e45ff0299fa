import type { ReplayTerms, TranscriptCall } from '../../interfaces/transcripts.ts';
import { claudeDialect } from '../dialect/index.ts';
import { READ_TOOL } from '../dialect/tools.ts';
import { sendViaMod } from '../mod/replay.ts';
import { CLAUDE_CACHE } from '../wire/cache.ts';
import { COMPACTION_RESERVE, INTERACTIVE_WINDOW } from '../wire/compaction.ts';

export function replayTermsFor(calls: readonly TranscriptCall[]): ReplayTerms {
  const cache = CLAUDE_CACHE[calls.some(({ usage }) => usage.cacheWrite1h > 0) ? '1h' : '5m'];
  return {
    dialect: claudeDialect,
    reader: READ_TOOL,
    // A transcript does not say whether auto mode checked its calls.
    keepsCalls: true,
    mostUnrecordedTokens: 60_000,
    cacheFor: () => cache,
    compactsAt: (_model, apiWindow) => Math.min(apiWindow, INTERACTIVE_WINDOW) - COMPACTION_RESERVE,
    searchFor: (pattern) => ({ name: 'Grep', input: { pattern } }),
    sendViaMod,
  };
}
