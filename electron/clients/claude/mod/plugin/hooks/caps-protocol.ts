// What the mod and the service say to each other about caps.
import type { Who } from './protocol.ts';

/** A subagent that is about to start. */
export interface Spawn {
  agentType: string;
  /** Where its definition comes from: `engine`, `user`, `project`, or a plugin's name. */
  definedBy: string;
  /** Its launch names a model, or it is of a kind whose model is not free. */
  hasModel: boolean;
  parentModel: string;
  /** The user's own default for subagents. */
  defaultModel?: string;
}

/** What was decided at a subagent's launch. The mod hands it back with the subagent's first turn. */
export interface Launch {
  outcome: 'lowered' | 'withheld' | 'lifted' | 'not-tight' | 'keeps-cache' | null;
  isInTrial: boolean;
  /** What it would have run on, where a cap moved it. */
  askedModel?: string;
}

export type CapEvent = { who: Who } & (
  | { type: 'spawn'; spawn: Spawn }
  | {
      type: 'turn';
      model: string;
      effort: string | null;
      isTyped: boolean;
      effortCostsCache: boolean;
      launch?: Launch & { agentType: string; isFork: boolean };
    }
  | { type: 'end'; failedEdits: number; isInterrupted: boolean; wasAnswered: boolean }
  | { type: 'lift'; lift: 'next-prompt' | 'session' | null }
);

export interface CapAnswer {
  /** In place of what was asked for. */
  model?: string;
  effort?: string;
  launch?: Launch;
  /** For the status entry. */
  status?: string;
}
