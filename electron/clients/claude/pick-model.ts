// `run --pick`: from the arguments meant for Claude Code to the same with the recommended model and effort.
import { misuse } from '../../base/user-error.ts';
import type { Picker } from '../interfaces/connector.ts';

/** Claude Code's options that take no value, so that what follows one can be the prompt. */
const SWITCHES = new Set(
  `-p --print --verbose --dangerously-skip-permissions --allow-dangerously-skip-permissions --ide --chrome --no-chrome
   --bare --strict-mcp-config --include-partial-messages --no-session-persistence --disable-slash-commands`.split(
    /\s+/,
  ),
);

const RESUMES = new Set(['-c', '--continue', '-r', '--resume', '--from-pr']);

export async function pickModel(args: readonly string[], picker: Picker): Promise<string[]> {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const options = args.slice(0, end).map((arg) => arg.replace(/=.*/s, ''));
  if (options.includes('--model')) throw misuse('--pick chooses the model, so leave out either it or --model.');
  if (options.some((option) => RESUMES.has(option))) {
    throw misuse(
      "--pick is for a new session: changing an earlier one's model would throw away its cache and its thinking.",
    );
  }

  const given = args[end + 1] ?? args.slice(0, end).find((arg, at) => isPrompt(arg, args[at - 1]));
  const task = given ?? (await picker.askForTask());
  if (!task?.trim()) throw misuse('--pick needs a task to forecast, as in: plateau run --pick "fix the failing test"');
  const { model, effort } = (await picker.forecast(task)).recommendation;
  const chosen = ['--model', model, ...(options.includes('--effort') ? [] : ['--effort', effort])];
  return given === undefined ? [...chosen, ...args.slice(0, end), '--', task] : [...chosen, ...args];
}

function isPrompt(arg: string, previous: string | undefined): boolean {
  if (arg.startsWith('-')) return false;
  if (previous === undefined || SWITCHES.has(previous)) return true;
  // After an option's value comes either the prompt or more of a list, such as `Read` or `Bash(git log)`.
  return previous.startsWith('-') ? previous.includes('=') : /\s/.test(arg) && !/^\w+\(.*\)$/s.test(arg);
}
