// Each rule takes text that costs tokens and tells the model nothing. None looks at more than its input.
import { stripVTControlCharacters } from 'node:util';
import { numberedLine, parseNumbered } from '../conversation/numbered-lines.ts';

export interface Rule {
  name: string;
  /** The text cannot be rebuilt from what is left, so the original is saved. */
  lossy: boolean;
  apply(text: string): string;
}

const LEAST_REPEATS = 4;
const LEAST_PASSES = 8;
const PASSING_TEST =
  /^\s*(--- PASS: |=== (RUN|PAUSE|CONT) |[✓✔√] |\(pass\) |Passed \S|ok \d+ - |test \S+ \.\.\. ok$|\S+::\S+ PASSED\b)/;
const SEARCH_MATCH = /^([^\s:]{1,300}?\.\w{1,10})([:-]\d+[:-])/;

export const terminalNoise: Rule = {
  name: 'terminal-escapes',
  lossy: true,
  apply(text) {
    if (!text.includes('\x1b') && !/\r(?!\n)/.test(text)) return text;
    // A carriage return starts the line again, so only its last drawing was ever left on screen.
    const lastDrawing = (line: string): string => line.split('\r').findLast((drawing) => drawing !== '') ?? '';
    return stripVTControlCharacters(text).split('\n').map(lastDrawing).join('\n');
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
  lossy: false,
  apply: (text) =>
    shortenRuns(
      text,
      (line) => (line.trim() === '' ? undefined : line),
      (run, line) => (run.length < LEAST_REPEATS ? run : [line, `[the line above, ${run.length - 1} more times]`]),
    ),
};

export const passingTests: Rule = {
  name: 'passing-tests',
  lossy: true,
  apply: (text) =>
    shortenRuns(
      text,
      (line) => (PASSING_TEST.test(line.slice(0, 400)) ? 'pass' : undefined),
      (run) =>
        run.length < LEAST_PASSES
          ? run
          : [...run.slice(0, 1), `[${run.length - 2} more lines of passing tests]`, ...run.slice(-1)],
    ),
};

export const searchPaths: Rule = {
  name: 'search-paths',
  lossy: false,
  apply(text) {
    let current: string | undefined;
    const rows = text.split('\n').flatMap((line) => {
      const path =
        current && line.startsWith(current) && /^[:-]\d+[:-]/.test(line.slice(current.length))
          ? current
          : SEARCH_MATCH.exec(line)?.[1];
      const opens = path !== current;
      if (line !== '--') current = path;
      if (path === undefined) return line;
      return opens ? line : line.slice(path.length);
    });
    return rows.join('\n');
  },
};

export const jsonPadding: Rule = {
  name: 'json-padding',
  lossy: false,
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

/** Older clients pad each line's number. This is the form in which newer ones send it. */
export const numberPadding: Rule = {
  name: 'line-number-padding',
  lossy: false,
  apply(text) {
    const parsed = text.startsWith(' ') ? parseNumbered(text) : undefined;
    if (!parsed) return text;
    const separator = text.slice(0, 16).includes('→') ? '→' : '\t';
    return parsed.lines.map((line, index) => numberedLine(parsed.first + index, line, separator)).join('\n');
  },
};
