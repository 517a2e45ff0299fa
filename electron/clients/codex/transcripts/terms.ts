import type { ReplayTerms } from '../../interfaces/transcripts.ts';
import { codexDialect } from '../dialect/index.ts';
import { READERS, SCRIPT_TOOL } from '../dialect/tools.ts';
import { cacheFor, compactionSize } from '../wire/terms.ts';

export function replayTermsFor(toolsCalled: readonly string[], isReviewed: boolean): ReplayTerms {
  const reader = toolsCalled.includes(SCRIPT_TOOL) ? READERS.script : READERS.direct;
  return {
    dialect: codexDialect,
    reader,
    keepsCalls: isReviewed,
    // A fork's history can lie in its parent's file. It then counts as a part that no checkpoint shortens.
    mostUnrecordedTokens: Infinity,
    cacheFor,
    compactsAt: (model) => compactionSize(model),
    searchFor: (text) => ({ name: READERS.direct.tool, input: { cmd: `rg ${text}` } }),
  };
}
