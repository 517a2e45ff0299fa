// Reads what earlier releases stored, in today's shapes.
import type { HeadMessage } from '../projection/fold.ts';
import type { Head } from '../projection/head.ts';
import { FIRST_STATE, type State } from './state.ts';
import type { CacheTerms, Footprint } from '../cost/cache.ts';

/** As releases 0.1 and 0.2 stored it. The first had none of the optional members. */
interface ReleasedHead extends Pick<Head, 'boundary' | 'rounds'> {
  stable: HeadMessage[];
  stableKey: string;
  stableTokens: number;
  world: HeadMessage[];
  worldTokens: number;
  safeguarded?: boolean;
  notesPath?: string;
  unfitPins?: string[];
}

/** It sends the same messages as it did then. */
export function readHead(stored: Head | ReleasedHead): Head {
  if ('messages' in stored) return stored;
  const { boundary, rounds, stable, stableKey, stableTokens, world, worldTokens } = stored;
  return {
    boundary,
    rounds,
    archived: 0,
    messages: [...stable, ...world],
    tokens: stableTokens + worldTokens,
    stable: { key: stableKey, rounds, messages: stable.length, tokens: stableTokens },
    world: [],
    keepsCalls: stored.safeguarded ?? false,
    savedPath: stored.notesPath,
    unfitPins: stored.unfitPins ?? [],
  };
}

/** Releases 0.1 and 0.2 knew one provider's cache, and stored only the name of its lifetime. */
const FIVE_MINUTES = { ms: 300_000, billedAs: 'cacheWrite5m' } as const;
const ONE_HOUR = { ms: 3_600_000, billedAs: 'cacheWrite1h' } as const;
const RELEASED_CACHES: Record<string, CacheTerms> = {
  '5m': { lifetime: FIVE_MINUTES, longer: ONE_HOUR, markers: { lookback: 20 } },
  '1h': { lifetime: ONE_HOUR, markers: { lookback: 20 } },
};

type Last = NonNullable<State['last']>;
interface ReleasedLast extends Omit<Last, 'footprint' | 'imagined'> {
  footprint: Omit<Footprint, 'cache' | 'extension'> & { lifetime?: string; reach: Footprint['extension'] };
  arms: Last['imagined'];
}

function readLast({ arms, footprint: { lifetime = '', reach, ...footprint }, ...last }: ReleasedLast): Last {
  return { ...last, imagined: arms, footprint: { ...footprint, cache: RELEASED_CACHES[lifetime], extension: reach } };
}

export function readState(note = '{}'): State {
  const stored = JSON.parse(note) as Partial<Omit<State, 'last'>> & { last?: Last | ReleasedLast };
  if (!stored.last || !('arms' in stored.last)) return { ...FIRST_STATE, ...stored, last: stored.last };
  // Release 0.1 named the cache's scope another way, which must not pass for a changed preamble.
  if (!stored.cache) stored.last.footprint.scope = undefined;
  const kept = Object.entries(stored).filter(
    ([name]) => !['pins', 'world', 'ownCut', 'uncut', 'rent', 'thinkingAtFirstCut'].includes(name),
  );
  return { ...FIRST_STATE, ...Object.fromEntries(kept), last: readLast(stored.last) };
}

/** The Inspector's list of sizes. Earlier releases listed a page of lessons apart from the world that it came with. */
export function readSizes(note = '{}'): { form?: string; tokens?: number; parts?: object } {
  const stored = JSON.parse(note) as { parts?: Record<string, unknown[]> };
  const { lessons = [], world = [], ...parts } = stored.parts ?? {};
  return { ...stored, parts: { ...parts, world: [...world, ...lessons] } };
}
