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
  | { kind: 'fetch'; address: string | undefined }
  | { kind: 'subagent' }
  | { kind: 'tasks' }
  /** Carries the user's words or standing instructions, so it is never folded. */
  | { kind: 'instruction'; mayRunCommands: boolean }
  | { kind: 'other'; fetchesBrief: boolean };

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

/** Programs that look things up on another machine, and so tell it something too. */
const REMOTE = /(^|\/)(gh|glab|npm|pnpm|yarn|bun|pip3?)$/;

/** Which of git's rarer questions a client takes for read-only is not published, so only the everyday ones count. */
const RARER_GIT =
  /\bgit\s+(?!(?:-C\s+\S+\s+|--no-pager\s+)*(?:status|log|diff|show|grep|blame|ls-files|rev-parse|branch)(?![\w-]))\S/;

/** A read-only look at this machine: the one kind of call that a safety check does not read. */
export function isLookup(action: Action): boolean {
  if (action.kind !== 'command') return action.kind === 'read' || action.kind === 'search';
  return (
    action.effect === 'look' &&
    !action.programs.some((program) => REMOTE.test(program)) &&
    !RARER_GIT.test(action.command)
  );
}

/** The same for two calls that ask the same thing. */
export function questionOf({ use: { block }, action }: Use): string {
  return action.kind === 'command' ? `$ ${action.command}` : `${block.name} ${JSON.stringify(block.input)}`;
}
