// What Claude Code itself says in a tool's result.
import { holdsTypedText } from './notices.ts';

export function carriesUserDecision(result: string): boolean {
  return (
    holdsTypedText(result) ||
    /^(User has approved|The user doesn't want to|\[Request interrupted by user)/.test(result) ||
    result.includes('the user said:')
  );
}

export function isUnchangedStub(result: string): boolean {
  return /^(Wasted call — file unchanged|File unchanged since last read|<system-reminder>\s?This file is already in your context)/.test(
    result,
  );
}

export function isLaunchReceipt(output: string): boolean {
  return output.startsWith('Async agent launched');
}

export function errorIn(output: string): string {
  return output.replaceAll(/<\/?tool_use_error>/g, '');
}

export function fileFaultIn(output: string): 'missing' | 'changed' | 'no-match' | undefined {
  // The rest of an error quotes the call, which can hold any words.
  const error = errorIn(output);
  if (/^(File does not exist|ENOENT)/.test(error)) return 'missing';
  if (error.startsWith('File has been modified since read')) return 'changed';
  return error.startsWith('String to replace not found') ? 'no-match' : undefined;
}

export function reportsOtherChanges(output: string): boolean {
  return /had been modified on disk|user modified your/.test(output.slice(0, 2000));
}

export function modifiedFilesIn(output: string): string {
  return /\[This command modified [^\n]*/.exec(output)?.[0] ?? '';
}
