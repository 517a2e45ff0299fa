// Each rule takes text that costs tokens and tells the model nothing. None looks at more than its input.
import { stripVTControlCharacters } from 'node:util';
import type { Listing } from '../history/dialect.ts';

export interface Rule {
  name: string;
  apply(text: string): string;
}

const LEAST_REPEATS = 4;
const LEAST_PASSES = 8;
const PASSING_TEST = /^\s*(--- PASS: |[✓✔√] |\(pass\) |Passed \S|ok \d+ - |test \S+ \.\.\. ok$|\S+::\S+ PASSED\b)/;
/** A line that says this is more than a pass. */
const NOT_A_PLAIN_PASS = /\b(skip(ped)?|todo|xfail|pending|flaky|warn(ing)?|retry|retried)\b/i;
/** A tick also marks a built chunk or a removed container, so it is a test only in a run that counts its tests. */
const COUNTS_TESTS = /\b\d+ (pass(ed|ing)?|tests?)\b|\b(pass(ed)?|tests):? +\d|^(PASS$|ok {2}|1\.\.\d)/im;
const SEARCH_MATCH = /^([^\s:]{1,300}?\.\w{1,10})[:-]\d+[:-]/;

export const colours: Rule = {
  name: 'terminal-escapes',
  apply: (text) => (text.includes('\x1b') ? stripVTControlCharacters(text) : text),
};

export const redraws: Rule = {
  name: 'redraws',
  apply(text) {
    // A carriage return starts the line again, so only its last drawing was ever left on screen.
    const lastDrawing = (line: string): string => line.split('\r').findLast((drawing) => drawing !== '') ?? '';
    return /\r(?!\n)/.test(text) ? text.split('\n').map(lastDrawing).join('\n') : text;
  },
};

/** Replaces each run of lines with the same key by what `shorten` makes of it. */
function shortenRuns(
  text: string,
  keyOf: (line: string) => string | undefined,
  shorten: (run: string[], key: string) => string[],
): string {
  const runs: { key: string | undefined; lines: string[] }[] = [];
  for (const line of text.split('\n')) {
    const key = keyOf(line);
    const last = runs.at(-1);
    if (last && last.key === key) last.lines.push(line);
    else runs.push({ key, lines: [line] });
  }
  return runs.flatMap(({ key, lines }) => (key === undefined ? lines : shorten(lines, key))).join('\n');
}

export const repeatedLines: Rule = {
  name: 'repeated-lines',
  apply: (text) =>
    shortenRuns(
      text,
      (line) => (line.trim() === '' ? undefined : line),
      (run, line) => (run.length < LEAST_REPEATS ? run : [line, `[the line above, ${run.length - 1} more times]`]),
    ),
};

export const passingTests: Rule = {
  name: 'passing-tests',
  apply(text) {
    if (!COUNTS_TESTS.test(text)) return text;
    return shortenRuns(
      text,
      (line) => (PASSING_TEST.test(line.slice(0, 400)) && !NOT_A_PLAIN_PASS.test(line) ? 'pass' : undefined),
      (run) =>
        run.length < LEAST_PASSES
          ? run
          : [...run.slice(0, 1), `[${run.length - 2} more lines of passing tests]`, ...run.slice(-1)],
    );
  },
};

export const searchPaths: Rule = {
  name: 'search-paths',
  apply(text) {
    let last: Match | undefined;
    const rows = text.split('\n').map((line) => {
      if (line === '--') return line;
      const match = matchIn(line, last?.path);
      const continues = match && last && inSameFile(match, last);
      last = match;
      return continues ? line.slice(match.path.length) : line;
    });
    return rows.join('\n');
  },
};

interface Match {
  path: string;
  number: number;
}

function matchIn(line: string, likelyPath: string | undefined): Match | undefined {
  const placeAfter = (path: string | undefined): Match | undefined => {
    const number = path && line.startsWith(path) && /^[:-](\d+)[:-]/.exec(line.slice(path.length))?.[1];
    return path && number ? { path, number: Number(number) } : undefined;
  };
  return placeAfter(likelyPath) ?? placeAfter(SEARCH_MATCH.exec(line)?.[1]);
}

/** The client gives some lines of one match a relative path and the next an absolute one. */
function inSameFile(match: Match, last: Match): boolean {
  const spells = (long: string, short: string): boolean => long.startsWith('/') && long.endsWith(`/${short}`);
  const respelt = spells(match.path, last.path) || spells(last.path, match.path);
  return match.path === last.path || (respelt && match.number === last.number + 1);
}

export const jsonPadding: Rule = {
  name: 'json-padding',
  apply(text) {
    if (!/^[[{]\s*\n/.test(text)) return text;
    try {
      JSON.parse(text);
    } catch {
      return text;
    }
    // JSON has no line break inside a string, so joining trimmed lines touches no value and rounds no number.
    return text
      .split('\n')
      .map((line) => line.trim())
      .join('');
  },
};

export const NUMBER_PADDING = 'line-number-padding';

export function numberPadding(listing: Listing): Rule {
  return { name: NUMBER_PADDING, apply: listing.unpadded };
}
