// What the mod and the service say to each other. It holds no credential, and the mod never asks the client for one.

export interface Who {
  sessionId: string;
  agentId?: string;
  cwd: string;
  version: string;
  transcriptPath: string;
  /** Set under `plateau run`. */
  runId?: string;
}

/** The messages from this index on. The service has those before it. */
export interface Delta {
  from: number;
  messages: unknown[];
  /** Names the mod that sends it. One session can be open in two terminals, each with a history of its own. */
  sender: string;
}

export interface ClientUsage {
  context: { window: number };
  rateLimits: { kind: string; percentUsed: number; resetsAt?: string }[];
  promptCache?: { ttl: '5m' | '1h'; expiresAt?: number; recacheTokens?: number };
}

export interface StepUsage {
  model: string;
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  ephemeral_1h_input_tokens?: number;
}

/** A checkpoint: the text that replaces a result, by the id of its call. */
export type Stubs = Record<string, string>;

/** The cache has expired, or a change of model has broken it; the user asked; or the client is about to compact. */
export type Occasion = 'cold' | 'broken' | 'asked' | 'full';

/** How a checkpoint that the service had handed over ended, or why none can be made. */
export type Outcome = 'made' | 'guarded' | 'summarised' | 'answered-by-other' | 'unmatched' | 'refused';

/** The conversation as it stands. */
export interface Standpoint {
  history: Delta;
  usage: ClientUsage;
  /** The size at which the client will compact, where it has said so. */
  compactsAt?: number;
  /** The value of CLAUDE_CODE_PLUGIN_DIRS. */
  modFolders?: string;
}

export type ModEvent = { who: Who } & (
  | ({ type: 'call'; step: StepUsage; stopReason: string | null; ageMs: number } & Standpoint)
  | ({ type: 'summary'; step: StepUsage; trigger: string; ageMs: number } & Standpoint)
  | ({ type: 'prepare'; model: string; occasion: Occasion } & Standpoint)
  | { type: 'result'; use: unknown; result: unknown }
  | { type: 'outcome'; outcome: Outcome }
  | { type: 'inherit'; stubs: string[] }
  | { type: 'status' }
);

export interface Answer {
  /** The service lacks the earlier messages. */
  needsAll?: boolean;
  status?: string;
  /** The cache is still warm: ask again after this long. */
  waitMs?: number;
  stubs?: Stubs;
  /** Why there is no checkpoint. */
  reason?: string;
  /** A result's compressed text, or what the agent is to be told. */
  text?: string;
  /** Set by the mod itself, in place of an answer. */
  isUnreachable?: boolean;
}

/** Written beside the mod when it is installed. */
export interface ModSettings {
  serviceFile: string;
  /** This file exists while a cap is set. */
  capsMarker: string;
  startCommand: string[];
}
