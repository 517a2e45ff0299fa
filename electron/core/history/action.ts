// What a tool call does, in terms that hold for any client.
import type { CommandTraits } from './shell.ts';
import type { Block } from './wire.ts';

export interface Replacement {
  from: string;
  to: string;
  everywhere: boolean;
}

export type Action =
  | { kind: 'read'; path: string; numbered: boolean; offset: number | undefined; limit: number | undefined }
  | { kind: 'write'; path: string; text: string }
  | { kind: 'edit'; path: string; replacements: Replacement[] }
  | ({ kind: 'command'; command: string } & CommandTraits)
  /** Changes nothing, and can be asked again. With `matchesLines`, it answers in `path:line:text` rows. */
  | { kind: 'search'; matchesLines: boolean }
  /** Changes nothing, but may not give the same answer twice. */
  | { kind: 'fetch' }
  | { kind: 'subagent' }
  | { kind: 'tasks' }
  /** Carries the user's words or standing instructions, so it is never folded. */
  | { kind: 'instruction' }
  | { kind: 'other' };

interface Use {
  use: { block: Block };
  action: Action;
}

/** Whether the agent can get the result again by making the same call, at no risk. */
export function isRepeatable(action: Action): boolean {
  return (
    action.kind === 'read' || action.kind === 'search' || (action.kind === 'command' && action.effect !== 'change')
  );
}

/** The same for two calls that ask the same thing. */
export function questionOf({ use: { block }, action }: Use): string {
  return action.kind === 'command' ? `$ ${action.command}` : `${block.name} ${JSON.stringify(block.input)}`;
}
