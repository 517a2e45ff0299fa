// What Claude Code itself says in a tool's result.
import { holdsTypedText } from './notices.ts';

const DECISION =
  /^(<tool_use_error>)?(User (has|rejected|denied|declined)|The user (doesn't want|declined|interrupted)|Permission (for|to) |\[Request interrupted by user)/;
/** Errors that a tool gave. Any other may be the user's refusal, in words that are not known here. */
const TOOL_ERROR =
  /^(Exit code \d|<tool_use_error>|File (does not exist|content \()|E[A-Z]{3,12}:|(MCP error|Error)\b|Command timed out)/;
/** An error that is longer than this and does not speak of the user is a tool's own. */
const REFUSAL_CHARACTERS = 1000;

export function carriesUserDecision(result: string, failed = false): boolean {
  if (holdsTypedText(result) || DECISION.test(result) || /[Tt]he user said:/.test(result)) return true;
  return failed && !TOOL_ERROR.test(result) && (result.length <= REFUSAL_CHARACTERS || /\buser\b/i.test(result));
}

const NOT_AS_PRINTED =
  /^(<persisted-output>|\(Bash completed with no output\)|Command running in background)|\[\d+ (characters|lines) truncated\]|^Shell cwd was reset to /m;

export function printedTextIn(output: string): string | undefined {
  return output === '' || NOT_AS_PRINTED.test(output) ? undefined : output;
}

export function exitStatusIn(output: string): number | undefined {
  const status = /^Exit code (\d{1,3})(?:\n|$)/.exec(output)?.[1];
  return status === undefined ? undefined : Number(status);
}

export function saysUnchanged(result: string): boolean {
  return /^(Wasted call — file unchanged|File unchanged since last read|<system-reminder>\s?This file is already in your context)/.test(
    result,
  );
}

export function isLaunchReceipt(output: string): boolean {
  return /^(Async agent launched|Workflow launched in background|Command running in background)/.test(output);
}
