// The line of an output that says how the command ended. It is often not the last.
import { stripVTControlCharacters } from 'node:util';
import { QUOTED_CHARACTERS, shortened } from '../history/result.ts';

const BAD_COUNT = /\b[1-9]\d* (fail(ed|ing|ures?)?|errors?|problems?|issues?)\b|\b(fail(ed|ures?)?|errors?):? +[1-9]/i;
const BAD_NEWS =
  /^(--- FAIL|FAIL(ED|URE)?\b|not ok\b|panic:|fatal:|BUILD FAIL|CONFLICT|! \[rejected)|(^|[\s:])\w*(error|exception)( [A-Z]+\d+|\[\w+\])?:/i;
const GOOD_COUNT =
  /\b\d+ (pass(ed|ing)?|tests?|examples?|files? changed)\b|\bpass(ed)?:? +\d|^(test result:|BUILD SUCCESS)/i;
/** A runner's own count of what went wrong, as opposed to a line of a log that mentions one. */
const TALLY = /^\W*(?:(?:Found|Tests?|Test Files|Test Suites|test result):? +(?:\w+\. )?)?\d+ [a-z]+\b|^FAIL\b/;
const NOTHING_FAILED = /\b0 fail(ed|ing|ures)?\b|\bfail(ed|ures)?:? +0\b/i;
/** Bounds the work on a huge output, whose verdict is near its end. */
const LAST_LINES = 2000;

/**
 * Bad news comes first, since a pipe often hides a failing exit status. But tests that pass log errors too, so before
 * a count of no failures only another count is believed.
 */
export function verdictOf(output: string, failed: boolean): { line: string; isOnlyLast: boolean } {
  const lines = output
    .split('\n')
    .slice(-LAST_LINES)
    .map((line) => stripVTControlCharacters(line.slice(0, 2 * QUOTED_CHARACTERS)).trim())
    .filter((line) => line !== '');
  const clean = failed ? -1 : lines.findLastIndex((line) => NOTHING_FAILED.test(line));
  const believed = lines.filter((line, index) => index >= clean || TALLY.test(line));
  // Some runners give each count a line of its own.
  const counts =
    clean < 0 ? [] : lines.slice(Math.max(0, clean - 3), clean).filter((line) => /^\d+ [a-z]+$/.test(line));
  const verdict =
    believed.findLast((line) => BAD_COUNT.test(line)) ??
    believed.find((line) => BAD_NEWS.test(line)) ??
    (clean < 0 ? undefined : [...counts, lines[clean]].join(', ')) ??
    (failed ? undefined : lines.findLast((line) => GOOD_COUNT.test(line)));
  return { line: shortened(verdict ?? lines.at(-1) ?? '', QUOTED_CHARACTERS), isOnlyLast: verdict === undefined };
}
