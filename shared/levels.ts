import type { Currency } from './plan.ts';
import type { Level } from './strategies.ts';

export const LEVEL_DESCRIPTIONS: Record<Level, string> = {
  careful: 'Cuts only at your prompts and on a cold cache, and keeps the most in view',
  balanced: 'Cuts whenever it pays',
  aggressive: 'Keeps the least in view and bets on long sessions, so a short one can lose',
};

/** In auto mode: the share of the direct bill saved, and extra calls for each call. docs/benchmarks.md has the method. */
export const LEVEL_FIGURES: Record<Level, Record<Currency, { saving: number; refetch: number }>> = {
  careful: { plan: { saving: 0.028, refetch: 0.001 }, list: { saving: 0.178, refetch: 0.011 } },
  balanced: { plan: { saving: 0.03, refetch: 0.002 }, list: { saving: 0.191, refetch: 0.02 } },
  aggressive: { plan: { saving: 0.031, refetch: 0.003 }, list: { saving: 0.196, refetch: 0.026 } },
};

export const LEVEL_METHOD =
  'Measured by replaying the main threads of 167 public Claude Code sessions in auto mode, and not with a live model. The levels were tuned on those sessions.';
