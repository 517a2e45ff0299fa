import type { Level } from './strategies.ts';

export const LEVEL_DESCRIPTIONS: Record<Level, string> = {
  careful: 'Cuts only at your prompts, on a cold cache and at the ceiling',
  balanced: 'Cuts whenever it pays',
  aggressive: 'Cuts sooner and keeps less, so the agent fetches more again',
};

/** Shares of the direct bill saved, and extra calls for each call. docs/benchmarks.md has the method. */
export const LEVEL_FIGURES: Record<Level, { saving: number; savingOnApiKey: number; refetch: number }> = {
  careful: { saving: 0, savingOnApiKey: 0, refetch: 0 },
  balanced: { saving: 0, savingOnApiKey: 0, refetch: 0 },
  aggressive: { saving: 0, savingOnApiKey: 0, refetch: 0 },
};

export const LEVEL_METHOD =
  'Measured by replaying 167 public Claude Code sessions at Opus 5.6 list prices, not with a live model.';
