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
}

export interface ClientUsage {
  context: { window: number };
  rateLimits: { kind: string; percentUsed: number; resetsAt?: string }[];
  promptCache?: { ttl: '5m' | '1h'; expiresAt?: number };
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

/** `full` is the client's own auto-compaction. */
export type Occasion = 'cold' | 'asked' | 'full';

export type ModEvent = { who: Who } & (
  | { type: 'call'; history: Delta; usage: ClientUsage; step: StepUsage; stopReason: string | null; ageMs: number }
  | { type: 'prepare'; history: Delta; usage: ClientUsage; model: string; occasion: Occasion }
  | { type: 'result'; use: unknown; result: unknown }
  | { type: 'trouble'; what: 'guarded' | 'unanswered' }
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
  /** A result's compressed text. */
  text?: string;
}

/** Written beside the mod when it is installed. */
export interface ModSettings {
  serviceFile: string;
  startCommand: string[];
}
