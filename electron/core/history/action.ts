// What a tool call does, in terms that hold for any client.
import type { CommandTraits } from './shell.ts';
import type { Block } from './wire.ts';

/** Lines of a file, counted from 1. With no `last`, they run to the file's end. */
export interface FileLines {
  path: string;
  first: number;
  last: number | undefined;
  /** Each line is shown after its number. */
  numbered: boolean;
}

export interface Replacement {
  from: string;
  to: string;
  everywhere: boolean;
}

/** A file's whole new text, or replacements in its old one. With neither, the call does not say what the file now holds. */
export interface FileChange {
  path: string;
  text?: string;
  replacements?: Replacement[];
}

export type Action =
  | ({ kind: 'read' } & FileLines)
  | { kind: 'change'; files: FileChange[] }
  | ({ kind: 'command'; command: string } & CommandTraits)
  /** With `matchesLines`, it answers in `path:line:text` rows. */
  | { kind: 'search'; matchesLines: boolean }
  | { kind: 'fetch'; address: string | undefined }
  | { kind: 'subagent' }
  /** It changes the agent's task list, or writes the whole of it anew. */
  | { kind: 'tasks'; isWholeList: boolean }
  /** It carries the user's words, or instructions that stay in force, so it is never folded. */
  | { kind: 'instruction'; loadsSkill: boolean }
  | { kind: 'other'; fetchesBrief: boolean };

/** The lines that are the whole of the call's output, where that is known. */
export function linesShownBy(action: Action): FileLines | undefined {
  if (action.kind === 'read') return action;
  return action.kind === 'command' ? action.prints : undefined;
}

export function isWholeFile({ first, last }: FileLines): boolean {
  return first === 1 && last === undefined;
}

/** The files that the call is known to show or to change, as it spells them. */
export function pathsOf(action: Action): string[] {
  if (action.kind === 'change') return action.files.map(({ path }) => path);
  const lines = linesShownBy(action);
  return lines ? [lines.path] : [];
}

/** The same for two calls that ask the same thing. */
export function questionOf({ use: { block }, action }: { use: { block: Block }; action: Action }): string {
  return action.kind === 'command' ? `$ ${action.command}` : `${block.name} ${JSON.stringify(block.input)}`;
}
