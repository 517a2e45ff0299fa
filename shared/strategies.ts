export const STRATEGIES = ['auto', 'project', 'constant', 'compress', 'observe', 'off'] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const STRATEGY_DESCRIPTIONS: Record<Strategy, string> = {
  auto: 'Compression from the start, and checkpoints when they pay',
  project: 'A checkpoint at once, and again whenever the context passes the ceiling',
  constant: 'A fresh projection on every call: for servers with no prompt cache',
  compress: 'Compression only',
  observe: 'Change nothing, and show what auto would have saved',
  off: 'Change nothing',
};

/** How readily `auto` makes a checkpoint. */
export const LEVELS = ['careful', 'balanced', 'aggressive'] as const;
export type Level = (typeof LEVELS)[number];

export function projects(strategy: Strategy): boolean {
  return strategy === 'auto' || strategy === 'project' || strategy === 'constant';
}

export function compresses(strategy: Strategy): boolean {
  return strategy !== 'observe' && strategy !== 'off';
}
