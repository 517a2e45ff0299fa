// What one run of a program does.
import type { Word } from './words.ts';

/** `look` only reads. `check` builds or tests, and can be run again. `change` is everything else, known or not. */
export type Effect = 'look' | 'check' | 'change';

export type Output =
  /** Names, counts and messages, or nothing. */
  | 'facts'
  /** May be a file's text, as it is or reworked. */
  | 'text'
  /** Lines of files. Numbered ones come as `path:number:text`, or `number:text` from one file. */
  | 'matches'
  | 'numbered-matches'
  /** Some of its input's lines, unchanged. */
  | 'selection'
  /** Its input, reworked. */
  | 'reworked'
  /** A service's answer, which is no file's text. */
  | 'data'
  /** A build's or a test run's own report, and one for which the command asks for detail. */
  | 'log'
  | 'detailed-log'
  | 'unknown';

export interface Conduct {
  effect: Effect;
  output: Output;
  /** It fetches an issue, a pull request or a review. */
  fetchesBrief?: boolean;
}

export type Program = (args: readonly Word[]) => Conduct;

export const UNKNOWN: Conduct = { effect: 'change', output: 'unknown' };

export function looks(output: Output = 'facts'): Conduct {
  return { effect: 'look', output };
}

export function changes(output: Output = 'facts'): Conduct {
  return { effect: 'change', output };
}

/** For a program that some flag turns into a writer: a word that could expand to that flag leaves it unknown. */
export function guarded(program: Program): Program {
  return (args) => {
    const conduct = program(args);
    const end = args.findIndex(({ text }) => text === '--');
    const open = args.slice(0, end < 0 ? undefined : end).some((word) => word.open);
    return open ? { ...conduct, effect: 'change' } : conduct;
  };
}

/** A table's rows for programs that behave alike. */
export function each(names: string, program: Program): [string, Program][] {
  return names.split(' ').map((name) => [name, program]);
}
