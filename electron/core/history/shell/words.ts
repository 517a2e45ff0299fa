// A command's words, and how much of each is known without running it.
import { posix } from 'node:path';
import { parseArgs } from 'node:util';

export interface Word {
  text: string;
  /** The program gets just this text: the shell expands nothing in it but a leading `~`. */
  exact: boolean;
  /** It expands to something unknown, which could be any flag. */
  open: boolean;
}

/** Stands for the paths that `xargs` or `find -exec` hands to a program. */
export const SOME_PATHS: Word = { text: '{}', exact: false, open: false };

/** As on macOS. Without a limit, each `cd` of a chain would make the next one slower. */
const LONGEST_PATH = 1024;

export interface Arguments {
  operands: Word[];
  flags: { name: string; value: string | undefined }[];
  /** Whether any of these flags is given, named with no dashes and parted by spaces. */
  has(names: string): boolean;
  /** Whether no flag but these is given. */
  hasOnly(names: string): boolean;
  valuesOf(names: string): string[];
}

/** Reads arguments as `getopt` does. `valued` names the flags that take a value. */
export function argumentsOf(words: readonly Word[], valued = ''): Arguments {
  const { tokens } = parseArgs({
    args: words.map(({ text }) => text),
    options: Object.fromEntries(valued.split(' ').map((name) => [name, { type: 'string' as const }])),
    strict: false,
    tokens: true,
  });
  const flags = tokens.filter((token) => token.kind === 'option');
  // A long flag may be cut short, as in `sed --in`.
  const among = (names: string): typeof flags =>
    flags.filter(({ name, rawName }) =>
      names.split(' ').some((each) => (rawName.startsWith('--') ? each.startsWith(name) : each === name)),
    );
  return {
    operands: tokens.flatMap((token) => (token.kind === 'positional' ? (words[token.index] ?? []) : [])),
    flags,
    has: (names) => among(names).length > 0,
    hasOnly: (names) => among(names).length === flags.length,
    valuesOf: (names) => among(names).flatMap(({ value }) => value ?? []),
  };
}

export function textsOf(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

/** Absolute, under `~`, or relative to where the command started. Undefined where that cannot be told. */
export function pathOf({ text, exact }: Word, folder: string | undefined): string | undefined {
  if (!exact || text === '') return undefined;
  const base = /^[/~]/.test(text) ? '' : folder;
  if (base === undefined || base.length + text.length > LONGEST_PATH) return undefined;
  const path = posix.join(base, text).replace(/(?<=.)\/$/, '');
  // Nothing here knows what lies above the home folder.
  return (base || text).startsWith('~') === path.startsWith('~') ? path : undefined;
}
