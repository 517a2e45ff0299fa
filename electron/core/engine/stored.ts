// Reads what earlier releases stored, in today's shapes.
import type { HeadMessage } from '../projection/fold.ts';
import type { Head } from '../projection/head.ts';
import { FIRST_STATE, type State } from './state.ts';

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

export function readState(note: string | undefined): State {
  const stored = note === undefined ? {} : (JSON.parse(note) as Partial<State>);
  // Release 0.1 named the cache's scope another way, which must not pass for a changed preamble.
  if (stored.last && !stored.cache) stored.last.footprint.scope = undefined;
  const known = Object.entries(stored).filter(([name]) => !['pins', 'world', 'ownCut'].includes(name));
  return { ...FIRST_STATE, ...Object.fromEntries(known) };
}

/** The Inspector's list of sizes. Earlier releases listed a page of lessons apart from the world that it came with. */
export function readSizes(note = '{}'): { form?: string; tokens?: number; parts?: object } {
  const stored = JSON.parse(note) as { parts?: Record<string, unknown[]> };
  const { lessons = [], world = [], ...parts } = stored.parts ?? {};
  return { ...stored, parts: { ...parts, world: [...world, ...lessons] } };
}
