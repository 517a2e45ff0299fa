import type { ClientOptions } from '../mock/client.ts';
import type { Reply } from '../mock/script.ts';

export interface SampleTurn {
  prompt: string;
  steps: Reply[];
  /** What the turn's subagent does, if it starts one. */
  subagent?: Reply[];
}

/** One scripted session. Its tools run on `files`, which the session edits. */
export interface Sample {
  client: Pick<ClientOptions, 'model' | 'project' | 'instructions' | 'tools'>;
  files: Map<string, string>;
  turns: SampleTurn[];
}
