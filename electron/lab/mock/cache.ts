import type { CacheLifetime, Usage } from '../../../shared/usage.ts';
import { NO_USAGE } from '../../../shared/usage.ts';
import { traitsOf } from './models.ts';
import type { Piece } from './prompt.ts';
import { readPrompt } from './prompt.ts';
import type { RequestBody } from './request.ts';

export interface PromptCache {
  /** The prompt's tokens by how each is billed, at `now` in milliseconds. It leaves the entries that the request marks. */
  bill(body: RequestBody, now: number, pieces?: readonly Piece[]): Usage;
}

const LIFETIME_MS: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };
const LOOKBACK_POSITIONS = 20;

export function createPromptCache(): PromptCache {
  const entries = new Map<string, { lifetime: CacheLifetime; usedAt: number }>();

  return {
    bill(body, now, pieces = readPrompt(body).pieces) {
      for (const [key, { lifetime, usedAt }] of entries) {
        if (now - usedAt > LIFETIME_MS[lifetime]) entries.delete(key);
      }
      const { cacheMinimum } = traitsOf(body.model);
      const marked = pieces.filter((piece) => piece.marker && piece.tokensSoFar >= cacheMinimum);
      const hits = marked.flatMap((piece) => reachableFrom(piece, pieces).find(({ key }) => entries.has(key)) ?? []);

      const usage = { ...NO_USAGE, cacheRead: Math.max(0, ...hits.map((piece) => piece.tokensSoFar)) };
      let covered = usage.cacheRead;
      for (const { marker, tokensSoFar } of marked) {
        if (tokensSoFar <= covered) continue;
        usage[marker === '1h' ? 'cacheWrite1h' : 'cacheWrite5m'] += tokensSoFar - covered;
        covered = tokensSoFar;
      }
      usage.input = (pieces.at(-1)?.tokensSoFar ?? 0) - covered;

      for (const { key, marker = '5m' } of [...hits, ...marked]) {
        entries.set(key, { lifetime: entries.get(key)?.lifetime ?? marker, usedAt: now });
      }
      return usage;
    },
  };
}

/** Nearest first. A run of calls, or of results, counts as one position. */
function reachableFrom(breakpoint: Piece, pieces: readonly Piece[]): Piece[] {
  const reachable: Piece[] = [];
  let positions = 0;
  for (const piece of pieces.slice(0, pieces.indexOf(breakpoint) + 1).reverse()) {
    const { type } = piece.block;
    const continuesRun = (type === 'tool_use' || type === 'tool_result') && type === reachable.at(-1)?.block.type;
    if (!continuesRun && ++positions > LOOKBACK_POSITIONS) break;
    reachable.push(piece);
  }
  return reachable;
}
