// The line of an output that says how the command ended. It is often not the last.
import { stripVTControlCharacters } from 'node:util';
import { QUOTED_CHARACTERS, shortened } from '../history/outcome.ts';

const BAD_COUNT = /\b[1-9]\d* (fail(ed|ing|ures?)?|errors?|problems?|issues?)\b|\b(fail(ed|ures?)?|errors?):? +[1-9]/i;
const BAD_NEWS =
  /^(--- FAIL|FAIL(ED|URE)?\b|not ok\b|panic:|fatal:|BUILD FAIL|CONFLICT|! \[rejected)|(^|[\s:])\w*(error|exception)( TS\d+|\[\w+\])?:/i;
const GOOD_COUNT =
  /\b\d+ (pass(ed|ing)?|tests?|examples?|files? changed)\b|\bpass(ed)?:? +\d|^(test result:|BUILD SUCCESS)/i;
/** Bounds the work on a huge output, whose verdict is near its end. */
const LAST_LINES = 2000;

/** Bad news comes first, since a pipe often hides a failing exit status. */
export function verdictOf(output: string, failed: boolean): string {
  const lines = output
    .split('\n')
    .slice(-LAST_LINES)
    .map((line) => stripVTControlCharacters(line.slice(0, 2 * QUOTED_CHARACTERS)).trim())
    .filter((line) => line !== '');
  const verdict =
    lines.findLast((line) => BAD_COUNT.test(line)) ??
    lines.find((line) => BAD_NEWS.test(line)) ??
    (failed ? undefined : lines.findLast((line) => GOOD_COUNT.test(line))) ??
    lines.at(-1);
  return shortened(verdict ?? '', QUOTED_CHARACTERS);
}
