import type { Level } from './strategies.ts';

export const LEVEL_DESCRIPTIONS: Record<Level, string> = {
  careful: 'Cuts only at your prompts, on a cold cache and at the ceiling',
  balanced: 'Cuts whenever it pays',
  aggressive: 'Keeps the smallest context, but fetches more again and so saves no more money',
};

/** Shares of the direct bill saved, and extra calls for each call. docs/benchmarks.md has the method. */
export const LEVEL_FIGURES: Record<Level, { saving: number; savingOnApiKey: number; refetch: number }> = {
  careful: { saving: 0.151, savingOnApiKey: 0.289, refetch: 0.011 },
  balanced: { saving: 0.168, savingOnApiKey: 0.31, refetch: 0.027 },
  aggressive: { saving: 0.163, savingOnApiKey: 0.311, refetch: 0.041 },
};

export const LEVEL_METHOD =
  'Measured by replaying 167 public Claude Code sessions at Opus 5.6 list prices, not with a live model.';
