import type { Level } from './strategies.ts';

export const LEVEL_DESCRIPTIONS: Record<Level, string> = {
  careful: 'Cuts only at your prompts, on a cold cache and at the ceiling',
  balanced: 'Cuts whenever it pays',
  aggressive: 'Keeps the smallest context, but fetches more again and so saves no more money',
};

/** Shares of the direct bill saved, and extra calls for each call. docs/benchmarks.md has the method. */
export const LEVEL_FIGURES: Record<Level, { saving: number; savingOnApiKey: number; refetch: number }> = {
  careful: { saving: 0.155, savingOnApiKey: 0.289, refetch: 0.011 },
  balanced: { saving: 0.172, savingOnApiKey: 0.317, refetch: 0.029 },
  aggressive: { saving: 0.167, savingOnApiKey: 0.319, refetch: 0.043 },
};

export const LEVEL_METHOD =
  'Measured by replaying 167 public Claude Code sessions at Opus 5.6 list prices, not with a live model.';
