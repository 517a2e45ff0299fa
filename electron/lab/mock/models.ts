import { LISTED } from '../../models/catalog.ts';
import { listingOf } from '../../core/cost/prices.ts';
import { SMALL_WINDOW } from '../../models/anthropic.ts';

export interface ModelTraits {
  window: number;
  charactersPerToken: number;
  /** A shorter prefix is not cached. */
  cacheMinimum: number;
  takesSystemMessages: boolean;
  takesPrefill: boolean;
  takesEffort: boolean;
  /** True also where the real API checks only some accounts: the mock assumes the worst. */
  bindsThinking: boolean;
}

/** An id that names no known family is treated as the newest model, which is the strictest. */
export function traitsOf(model: string): ModelTraits {
  const [, family = 'opus', major = '9', minor = '0'] = /^claude-([a-z]+)-(\d)(?:-(\d)\b)?/.exec(model) ?? [];
  const version = Number(`${major}.${minor}`);
  const isSonnet5 = family === 'sonnet' && version === 5;
  return {
    window: listingOf(model, LISTED)?.window ?? SMALL_WINDOW,
    charactersPerToken: version >= 4.7 ? 2.5 : 3.4,
    cacheMinimum: cacheMinimum(family, version),
    takesSystemMessages: version >= 4.8 && !isSonnet5,
    takesPrefill: version < 4.6,
    takesEffort: version >= 4.6 || (family === 'opus' && version === 4.5),
    bindsThinking: version > 5,
  };
}

function cacheMinimum(family: string, version: number): number {
  if (family === 'sonnet') return version > 5 ? 512 : 1024;
  if (version >= 5) return 512;
  if (version === 4.8) return 1024;
  return version === 4.7 ? 2048 : 4096;
}
