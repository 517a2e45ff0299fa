import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Workspace } from '../sandbox/workspace.ts';
import type { Endpoint } from '../sandbox/access.ts';

export interface Assignment {
  model: string;
  hypothesis: boolean;
  commandSeconds: number;
  /** Each is given once the agent has answered the one before. */
  prompts: readonly string[];
  sessionId: string;
  /** The only way to the model. */
  api: Endpoint & { url: string; key: string };
  workspace: Workspace;
  sandbox: Sandbox;
  /** Where the proxy saves what it folds away. The agent may read there. */
  saved: string;
  signal: AbortSignal;
}

/** Resolves once it has answered every prompt, and rejects if it could not go on. */
export type Agent = (assignment: Assignment) => Promise<void>;

export const HYPOTHESIS_RULE =
  'Before each action, write one line that starts with "Hypothesis:" and says what you expect it to show or achieve.';

export const RUN_SECONDS = 2 * 3600;
