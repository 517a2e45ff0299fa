// What Codex itself says in a tool's result, as `output.ts` presents it.
import type { Results } from '../../../core/history/dialect.ts';
import { EXIT_LINE, RUNNING_LINE } from './output.ts';

/** The user, or auto-review on the user's behalf, has refused or stopped something. */
const REFUSAL = /reject|abort|denied|declin|\buser\b/i;
const TRUNCATED = /^(Warning: truncated output|Total output lines: )|…\d+ (tokens|chars) truncated…/;
/** No line that says a process still runs is longer. */
const RUNNING_LINE_CHARACTERS = 60;

export const results: Results = {
  splitResult(text) {
    const notice = RUNNING_LINE.exec(text.slice(-RUNNING_LINE_CHARACTERS))?.[0];
    return notice ? { output: text.slice(0, -notice.length), notices: [notice] } : { output: text, notices: [] };
  },
  carriesUserDecision: (result, failed = false) => failed && !EXIT_LINE.test(result) && REFUSAL.test(result),
  printedTextIn: (output) => (output === '' || TRUNCATED.test(output) ? undefined : output),
  exitStatusIn(output) {
    const status = EXIT_LINE.exec(output)?.[1];
    return status === undefined ? undefined : Number(status);
  },
  saysUnchanged: () => false,
  isLaunchReceipt: (output) => output.startsWith('Script running with cell ID '),
};
