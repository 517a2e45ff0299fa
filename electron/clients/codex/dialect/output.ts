// Codex wraps a tool's output in timings and ids, as lines of a header or as JSON. The engine sees the output without
// them, so that it can tell the same output when it comes again, and saves text that reads as it was printed.
import type { Block } from '../../../core/history/wire.ts';
import { parseObject } from '../../http/values.ts';

export interface Unwrapped {
  /** The output. A line before it gives an exit status other than 0, and a line after it a process that still runs. */
  text: string;
  failed: boolean;
  /** The parts of the item's output with other text in place of `text`. */
  wrap(this: void, text: string): string[];
}

interface Outcome {
  output: string;
  exitStatus?: number | undefined;
  /** Of a process that is still running. */
  session?: number | undefined;
  wrap(this: void, output: string): string[];
}

const SCRIPT_HEADER = /^Script completed\nWall time [\d.]+ seconds\nOutput:\n/;
const HEADER =
  /^(?:Chunk ID: \w+\n|Exit code: (?<patch>-?\d+)\n)?Wall time: [\d.]+ seconds\n(?:Process (?:exited with code (?<status>-?\d+)|running with session ID (?<session>\d+))\n)?(?:Original token count: \d+\n)?Output:\n/;
/** What Codex says in place of an output. */
const FAILURE =
  /^(Script (failed|terminated)|\w+ (verification )?failed|\w+( command)? rejected|failed to parse|unsupported call|aborted)\b/;
const COMMAND_MEMBERS = ['chunk_id', 'wall_time_seconds', 'exit_code', 'session_id', 'original_token_count', 'output'];

export const EXIT_LINE = /^Process exited with code (-?\d{1,10})\n/;
export const RUNNING_LINE = /\n\[Process running with session ID \d{1,10}\]$/;

/** `parts` are the texts of an output that holds nothing else. */
export function unwrapOutput(parts: readonly string[], call: Block): Unwrapped {
  const outcome = scriptOutcome(parts) ?? directOutcome(parts.join('\n'));
  if (!outcome) return { text: parts.join('\n'), failed: FAILURE.test(parts[0] ?? ''), wrap: (text) => [text] };
  const { output, exitStatus = 0, session, wrap } = outcome;
  // A program's own first line must not pass for its exit status.
  const before = exitStatus !== 0 || EXIT_LINE.test(output) ? `Process exited with code ${exitStatus}\n` : '';
  // A call that polls a process names its session itself.
  const isLaunch = session !== undefined && !/\bwrite_stdin\b/.test(`${call.name} ${String(call.input?.input)}`);
  const after = isLaunch ? `\n[Process running with session ID ${session}]` : '';
  return {
    text: before + output + after,
    failed: exitStatus !== 0,
    wrap: (text) =>
      wrap(
        text.slice(
          text.startsWith(before) ? before.length : 0,
          text.length - (text.endsWith(after) ? after.length : 0),
        ),
      ),
  };
}

function directOutcome(text: string): Outcome | undefined {
  const match = HEADER.exec(text);
  if (!match) return undefined;
  const { patch, status = patch, session } = match.groups ?? {};
  return {
    output: text.slice(match[0].length),
    exitStatus: Number(status ?? 0),
    session: session === undefined ? undefined : Number(session),
    wrap: (output) => [match[0] + output],
  };
}

function scriptOutcome([first = '', ...rest]: readonly string[]): Outcome | undefined {
  const header = SCRIPT_HEADER.exec(first)?.[0];
  if (!header) return undefined;
  const printed = (first === header ? rest : [first.slice(header.length), ...rest]).join('\n');
  const command = commandResultIn(printed);
  if (!command) return { output: printed, wrap: (output) => [header, output] };
  return {
    output: String(command.output),
    exitStatus: typeof command.exit_code === 'number' ? command.exit_code : undefined,
    session: typeof command.session_id === 'number' ? command.session_id : undefined,
    wrap: (output) => [header, JSON.stringify({ ...command, output })],
  };
}

/** What `exec_command` returns to a script, where the script printed just that. */
function commandResultIn(printed: string): Record<string, unknown> | undefined {
  const result = /^\{\s*"(chunk_id|wall_time_seconds)"/.test(printed) ? parseObject(printed) : undefined;
  const isCommand =
    typeof result?.output === 'string' && Object.keys(result).every((key) => COMMAND_MEMBERS.includes(key));
  return isCommand ? result : undefined;
}

/** The parts of the output that a command which printed this text would have had. */
export function outputOfRead(text: string, isScript: boolean): string[] {
  return isScript
    ? ['Script completed\nWall time 0.0 seconds\nOutput:\n', text]
    : [`Wall time: 0.0000 seconds\nProcess exited with code 0\nOutput:\n${text}`];
}
