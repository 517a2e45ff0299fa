// Which lines of which file a command prints just as they are.
import type { Script, Step } from './steps.ts';
import { argumentsOf, pathOf, textsOf, type Word } from './words.ts';

export interface PrintedLines {
  path: string;
  first: number;
  /** Undefined for the file's end. The output ends sooner if the file does. */
  last: number | undefined;
  /** Each line comes after its number in the file and a tab. */
  numbered: boolean;
}

/** What one program takes from its input, which is a file if it names one. */
type Cut = Omit<PrintedLines, 'path'> & { files: Word[] };

const HEAD_LINES = 10;

/** Undefined unless those lines are the whole of its output. */
export function printedLinesOf({ steps, straight, obscure }: Script): PrintedLines | undefined {
  if (!straight || obscure) return undefined;
  const plain = steps.every(
    ({ words, environment, redirected, writesFile }) =>
      words.every(({ exact }) => exact) && environment.length === 0 && !writesFile && !redirected,
  );
  const start = steps.findIndex(({ words }) => words[0]?.text !== 'cd');
  const [source, ...filters] = steps.slice(start);
  const whole = plain && source && !source.piped ? cutOf(source.words) : undefined;
  const [file, ...others] = whole?.files ?? [];
  const path = file && others.length === 0 ? pathOf(file, steps.slice(0, start).reduce(folderAfter, '.')) : undefined;
  if (!whole || !path || file?.text === '-' || /^\/(dev|proc|sys)\//.test(path)) return undefined;

  let { first, last = Number.POSITIVE_INFINITY, numbered } = whole;
  for (const { words, piped } of filters) {
    const cut = piped ? cutOf(words) : undefined;
    // Numbers that are added after a cut are not the file's.
    if (!cut || cut.files.length > 0 || (cut.numbered && (numbered || first > 1))) return undefined;
    last = Math.min(last, first - 1 + (cut.last ?? Number.POSITIVE_INFINITY));
    first += cut.first - 1;
    numbered ||= cut.numbered;
  }
  return first <= last ? { path, first, last: Number.isFinite(last) ? last : undefined, numbered } : undefined;
}

/** Where a `cd` leaves the shell. Undefined where that cannot be told. */
function folderAfter(folder: string | undefined, { words: [, to, ...more], piped }: Step): string | undefined {
  if (piped || more.length > 0) return undefined;
  if (!to) return '~';
  return /^[-+]/.test(to.text) ? undefined : pathOf(to, folder);
}

function cutOf([program, ...args]: readonly Word[]): Cut | undefined {
  const name = program?.text.replace(/^(\/usr)?\/bin\//, '');
  const cut = (files: Word[], first: string | number, last?: string | number, numbered = false): Cut | undefined =>
    files.some(({ text }) => text.startsWith('-')) || Number(first) < 1
      ? undefined
      : { files, first: Number(first), last: last === undefined ? undefined : Number(last), numbered };
  /** The groups of a pattern that covers the arguments before the file, and what is left of the arguments. */
  const leading = (pattern: RegExp): [(string | undefined)[], Word[]] | undefined => {
    for (const count of [2, 1]) {
      const match = count <= args.length ? pattern.exec(textsOf(args.slice(0, count))) : null;
      if (match) return [match.slice(1), args.slice(count)];
    }
    return undefined;
  };

  if (name === 'cat') {
    const given = argumentsOf(args);
    return given.flags.every((flag) => flag.name === 'n')
      ? cut(given.operands, 1, undefined, given.has('n'))
      : undefined;
  }
  if (name === 'nl') {
    const [, files] = leading(/^-b ?a$/) ?? [];
    return files && cut(files, 1, undefined, true);
  }
  if (name === 'head') {
    const [[count], files] = leading(/^-(?:n ?|-lines[= ])?(\d+)$/) ?? [[], args];
    return cut(files, 1, count ?? HEAD_LINES);
  }
  if (name === 'tail') {
    const [[first], files] = leading(/^-n ?\+(\d+)$/) ?? [[], args];
    return first === undefined ? undefined : cut(files, first);
  }
  if (name === 'sed') {
    const [[first, last], files] = leading(/^-n (\d+)(?:,(\d+|\$))? ?p;?$/) ?? [[], args];
    return first === undefined ? undefined : cut(files, first, last === '$' ? undefined : (last ?? first));
  }
  if (name === 'awk') {
    const [[first, last], files] = leading(/^NR ?>= ?(\d+) ?&& ?NR ?<= ?(\d+)$/) ?? [[], args];
    return first === undefined ? undefined : cut(files, first, last);
  }
  return undefined;
}
